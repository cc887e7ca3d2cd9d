"""`decide`, `verdicts`, `evaluate`, and arranging groups by hand."""

from collections.abc import Sequence
from pathlib import Path

import click

from photoclust.cli.listing import KINDS
from photoclust.cli.options import with_library
from photoclust.cli.output import counted, print_json, print_table, printable, shown_task
from photoclust.cli.plotting import precision_recall_plot
from photoclust.errors import PhotoclustError
from photoclust.library.api import Library
from photoclust.library.review.amending import Amendment, Contradiction
from photoclust.library.review.tables import LeftOut
from photoclust.model import GroupKind

ANSWERS = {"same": True, "different": False, "clear": None}
MOST_WARNINGS = 20
FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("a")
@click.argument("b")
@click.argument("verdict", type=click.Choice(list(ANSWERS), case_sensitive=False))
@click.option("--overrule", is_flag=True, help="Withdraw earlier verdicts that contradict it.")
@with_library
def decide(library: Library, a: str, b: str, verdict: str, overrule: bool, as_json: bool) -> None:
    """Say whether photos A and B show the same subject."""

    try:
        _report(library.review.decide(a, b, ANSWERS[verdict], overrule=overrule), as_json)
    except Contradiction as error:
        raise PhotoclustError(f"{error}. Clear one of them, or add --overrule") from error


@click.command()
@click.option("--export", "target", type=FILE, help="Write them to a new CSV file.")
@click.option("--import", "source", type=FILE, help="Add those in a CSV file of a,b,1|0.")
@with_library
def verdicts(library: Library, target: Path | None, source: Path | None, as_json: bool) -> None:
    """List, export or import your verdicts."""
    if source and target:
        raise click.UsageError("Give --export or --import, not both.")
    if source:
        _import(library, source, as_json)
    elif target:
        count = library.review.export_verdicts(target)
        if as_json:
            print_json({"exported": count})
        else:
            click.echo(f"Exported {counted(count, 'verdict')}.")
    elif as_json:
        print_json([{"a": a.path, "b": b.path, "same": s} for a, b, s in library.review.verdicts()])
    elif judged := library.review.verdicts():
        rows = [["same" if same else "different", a.path, b.path] for a, b, same in judged]
        print_table(["Verdict", "A", "B"], rows)
    else:
        click.echo("No verdicts.")


@click.command("name")
@click.argument("photo")
@click.argument("name")
@click.option("--kind", type=click.Choice(KINDS), default="scenes", show_default=True)
@with_library
def name_group(library: Library, photo: str, name: str, kind: GroupKind, as_json: bool) -> None:
    """Name the group that holds PHOTO. An empty NAME removes its name."""
    wanted = library.review.photo(photo).id
    for group in library.groups(kind):
        if any(member.photo.id == wanted for member in group.members):
            _report(library.review.rename(kind, group, name), as_json)
            return
    raise PhotoclustError(f"{photo} is not in any of the {kind}")


@click.command()
@click.argument("photos", nargs=-1, required=True)
@with_library
def merge(library: Library, photos: tuple[str, ...], as_json: bool) -> None:
    """Make one scene of all the scenes that hold PHOTOS."""
    _report(library.review.merge(photos), as_json)


@click.command()
@click.argument("photos", nargs=-1, required=True)
@click.option("--to", metavar="PHOTO", help="Put them in this photo's scene, not in a new one.")
@with_library
def split(library: Library, photos: tuple[str, ...], to: str | None, as_json: bool) -> None:
    """Take PHOTOS out of their scene. No file is moved."""
    _report(library.review.move(photos, to), as_json)


@click.command()
@click.argument("truth", type=click.Path(path_type=Path))
@click.option("--plot", type=FILE, help="Write a precision-recall plot to this .svg file.")
@with_library
def evaluate(library: Library, truth: Path, plot: Path | None, as_json: bool) -> None:
    """Measure groups, pairs and search against a known truth.

    TRUTH is a scanned folder whose subfolders are the true groups, or a CSV of a,b,1|0.
    """
    if plot and plot.suffix.casefold() != ".svg":
        raise click.BadParameter("The name must end in .svg.", param_hint="--plot")
    with shown_task() as task:
        result = library.review.evaluate(truth, task)
    _warn(result.left_out)
    figures = {key: getattr(result.pairs, key) for key in ("precision", "recall", "f1", "accuracy")}
    figures |= {"pair_ap": result.pair_ap, "search_map": result.search_map}
    if plot:
        plot.write_text(precision_recall_plot(result), "utf-8")
    if as_json:
        print_json(figures)
    else:
        print_table(["Measure", "Value"], [[key, f"{value:.4f}"] for key, value in figures.items()])


def _import(library: Library, source: Path, as_json: bool) -> None:
    result = library.review.import_verdicts(source)
    _warn(result.left_out)
    counts = {"added": result.added, "reversed": result.reversed, "known": result.known}
    if as_json:
        print_json(counts | {"left_out": [row._asdict() for row in result.left_out]})
    else:
        click.echo(result.summary + ".")


def _report(change: Amendment, as_json: bool) -> None:
    if change.overruled:
        click.echo(f"Withdrew {counted(change.overruled, 'earlier verdict')}.", err=True)
    if as_json:
        print_json({})


def _warn(rows: Sequence["LeftOut"]) -> None:
    for line, reason in rows[:MOST_WARNINGS]:
        click.echo(f"Line {line} is left out: {printable(reason)}", err=True)
    if len(rows) > MOST_WARNINGS:
        click.echo(f"So are {counted(len(rows) - MOST_WARNINGS, 'more line')}.", err=True)


COMMANDS = [decide, verdicts, name_group, merge, split, evaluate]
