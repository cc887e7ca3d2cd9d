"""`clean`, `undo` and `history`."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import click

from photoclust.cli.gathering import gather_option, show_entries, show_gathers
from photoclust.cli.options import with_library
from photoclust.cli.output import counted, file_size, print_json, print_table, printable, shown_task
from photoclust.library.api import Library
from photoclust.library.cleanup.by_folder import folder_pairs
from photoclust.library.cleanup.plan_files import as_steps, hold_name
from photoclust.library.cleanup.plans import Hold, Plan, Report
from photoclust.model import Skipped

HOLDS = {hold_name(hold): hold for hold in Hold if hold not in (Hold.PROTECTED, Hold.UNCHECKED)}


@click.command()
@click.option("--apply", is_flag=True, help="Move the files to the trash.")
@click.option(
    "--plan", "saved", type=click.Path(), metavar="FILE", help="Only what `clean --json` listed."
)
@click.option(
    "--other-drives", is_flag=True, help="Also remove files whose keeper is on another drive."
)
@click.option(
    "--carry",
    is_flag=True,
    help="Also remove files whose date, place, caption or tags can go into an XMP sidecar.",
)
@click.option(
    "--pick",
    "picks",
    nargs=2,
    multiple=True,
    metavar="PHOTO KEEPER",
    help="Instead, remove PHOTO and keep KEEPER, even if it is no copy. May be repeated.",
)
@click.option(
    "--also",
    multiple=True,
    type=click.Choice(list(HOLDS)),
    help="Also remove the files that are held back for this reason alone. May be repeated.",
)
@click.option(
    "--in",
    "only_in",
    multiple=True,
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="Only files in this folder. May be repeated.",
)
@click.option("--remove-empty", is_flag=True, help="Also remove the folders that are left empty.")
@with_library
def clean(
    library: Library,
    apply: bool,
    saved: str | None,
    other_drives: bool,
    carry: bool,
    picks: tuple[tuple[str, str], ...],
    also: tuple[str, ...],
    only_in: tuple[str, ...],
    remove_empty: bool,
    as_json: bool,
) -> None:
    """Show which files can go without loss. Nothing is moved without --apply."""
    cleanup = library.cleanup
    plan = cleanup.plan_picked(picks) if picks else cleanup.plan(other_volumes=other_drives)
    if only_in:
        plan = plan.within(only_in)
    plan = plan.carrying() if carry else plan
    if also:
        plan = plan.including([HOLDS[name] for name in also])
    if saved is not None:
        with click.open_file(saved, "rb") as file:
            plan = cleanup.limit(plan, file.read(), other_volumes=other_drives)
    plan = replace(plan, remove_empty=remove_empty)
    if not apply:
        _show_plan(plan, as_json)
        return
    with shown_task() as task:
        report = cleanup.apply(plan, task)
    _show_applied(plan, report, as_json)


@click.command()
@click.argument("number", type=click.IntRange(1), required=False)
@gather_option
@with_library
def undo(library: Library, number: int | None, gather: int | None, as_json: bool) -> None:
    """Put back the files of a clean-up, or of a gather that moved them.

    By default the last one. NUMBER is a clean-up's, as in `history`.
    """
    if number and gather:
        raise click.UsageError("Name either a clean-up or a gather.")
    with shown_task() as task:
        if gather:
            report = library.gathering.undo(gather, task)
        else:
            report = library.cleanup.undo(number, task) if number else library.undo(task)
    if as_json:
        print_json({"restored": report.paths, "failed": list(map(asdict, report.failed))})
        return
    _list("Not restored", report.failed)
    done = f"{counted(len(report.paths), 'file')} restored."
    click.echo(done if report.paths or report.failed else "There is nothing to undo.")


@click.command()
@click.argument("number", type=click.IntRange(1), required=False)
@gather_option
@with_library
def history(library: Library, number: int | None, gather: int | None, as_json: bool) -> None:
    """List the clean-ups and gathers, or the files of one.

    Quarantine folders that hold files are listed too.
    """
    runs, gathers = library.cleanup.history(), library.gathering.history()
    if gather:
        if gather not in (each.id for each in gathers):
            raise click.ClickException(f"There is no gather number {gather}")
        show_entries(library.gathering.entries(gather), as_json)
        return
    if number is not None:
        if number not in (run.id for run in runs):
            raise click.ClickException(f"There is no clean-up number {number}")
        fields = "path", "keeper", "state", "place"
        moves = [[getattr(m, field) for field in fields] for m in library.cleanup.moves(number)]
        if as_json:
            print_json([dict(zip(fields, move, strict=True)) for move in moves])
        else:
            print_table([field.title() for field in fields], moves)
        return
    quarantines = library.cleanup.quarantines()
    if as_json:
        listed = {
            key: [run._asdict() | {"started": run.started.isoformat()} for run in own]
            for key, own in (("cleanups", runs), ("gathers", gathers))
        }
        print_json(listed | {"quarantines": [each._asdict() for each in quarantines]})
        return
    show_gathers(gathers)
    if not runs:
        click.echo("Nothing has been cleaned up.")
        return
    print_table(
        ["Number", "When", "Files", "Size", "In the trash", "Restored"],
        [
            [r.id, f"{r.started:%Y-%m-%d %H:%M}", r.files, file_size(r.size), r.away, r.restored]
            for r in runs
        ],
    )
    for folder, files, size in quarantines:
        click.echo(f"{printable(folder)} holds {counted(files, 'file')}, {file_size(size)}.")


def _show_plan(plan: Plan, as_json: bool) -> None:

    remove, held = as_steps(plan, plan.removals), as_steps(plan, plan.held_back)
    if as_json:
        skipped = list(map(asdict, plan.dropped))
        print_json({"remove": remove, "held_back": held, "skipped": skipped, "gain": plan.gain})
        return
    for title, steps in ("Remove", remove), ("Held back", held):
        for step in steps:
            # A line each, since two paths side by side are wider than a terminal.
            lines = [(title, step["path"]), *(("With", path) for path in step["companions"])]
            for label, text in *lines, ("Keep", step["keeper"]), ("Why", step["reason"]):
                click.echo(f"{label:11}{printable(text)}")
            click.echo()
    _list("Left out", plan.dropped)
    if offered := sum(bool(step["carried"]) for step in held):
        click.echo(f"With --carry, {counted(offered, 'more file')} can go and lose nothing.")
    if not remove:
        click.echo("Nothing to remove.")
        return
    rows = [[f"{len(p.removals):,}", p.loses, p.keeps] for p in folder_pairs(plan.removals)]
    print_table(["Files", "Leave", "Stay in"], rows)
    files = counted(len(remove) + len(plan.companions), "file")
    click.echo(f"{files} can go, freeing {file_size(plan.gain)}. Add --apply to move them.")


def _show_applied(plan: Plan, report: Report, as_json: bool) -> None:

    if as_json:
        moved = set(report.paths)
        remove = as_steps(plan, (each for each in plan.removals if each.photo.path in moved))
        for step in remove:
            step["companions"] = [path for path in step["companions"] if path in moved]
        skipped = list(map(asdict, report.failed))
        print_json(
            {
                "remove": remove,
                "skipped": skipped,
                "gain": report.size,
                "run": report.run,
                "folders": report.folders,
            }
        )
        return
    _list("Not moved", report.failed)
    if not report.paths:
        click.echo("Nothing was moved.")
        return
    click.echo(f"{counted(len(report.paths), 'file')} moved, {file_size(report.size)}.")
    if report.folders:
        click.echo(f"{counted(len(report.folders), 'empty folder')} removed.")
    if report.quarantined:
        click.echo(f"{report.quarantined:,} had no trash to go to: `history` names their folder.")
    click.echo("`photoclust undo` puts them back.")


def _list(title: str, files: Sequence[Skipped]) -> None:
    if files:
        print_table([title, "Reason"], [(file.path, file.reason) for file in files])
        click.echo()


COMMANDS = [clean, undo, history]
