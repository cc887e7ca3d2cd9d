"""`gather`."""

from collections import Counter
from collections.abc import Sequence

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import counted, file_size, print_json, print_table, shown_task
from photoclust.library.api import Library
from photoclust.library.gathering import patterns
from photoclust.library.gathering.api import Entry, Gather
from photoclust.library.gathering.plans import Left, Plan, Report, Step

gather_option = click.option(
    "--gather", type=click.IntRange(1), metavar="NUMBER", help="That gather, as in `history`."
)


@click.command()
@click.argument("destination", metavar="DEST", type=click.Path(readable=False))
@click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="FOLDER",
    type=click.Path(readable=False),
    help="Import what is new in FOLDER, which is not added to the library. May be repeated.",
)
@click.option("--move", is_flag=True, help="Move the files. `undo` takes that back.")
@click.option("--apply", is_flag=True, help="Carry out the plan.")
@click.option(
    "--pattern",
    default=patterns.DEFAULT,
    show_default=True,
    help=f"The folders, from {', '.join(f'{{{field}}}' for field in patterns.FIELDS)}.",
)
@click.option("--no-probable", is_flag=True, help="Leave the copies that are not proved.")
@click.option("--richer", is_flag=True, help="Also bring lesser files that hold something more.")
@with_library
def gather(
    library: Library,
    destination: str,
    sources: tuple[str, ...],
    move: bool,
    apply: bool,
    pattern: str,
    no_probable: bool,
    richer: bool,
    as_json: bool,
) -> None:
    """Bring one file of each photo and video into DEST, by date.

    Shows the plan, and changes nothing without --apply.
    """
    with shown_task() as task:
        plan = library.gathering.plan(
            destination,
            sources,
            move=move,
            pattern=pattern,
            probable=not no_probable,
            richer=richer,
            task=task,
        )
        report = library.gathering.apply(plan, task) if apply else None
    steps, left = (report.brought, report.left) if report else (plan.steps, plan.left)
    if as_json:
        extra = {"gather": report.gather} if report else {"needed": plan.needed, "free": plan.free}
        print_json({"bring": list(map(_step, steps)), "leave": list(map(_left, left)), **extra})
    else:
        _show_files(steps, left)
        click.echo(_outcome(report) if report else _prospect(plan))
    if report and report.stopped:
        raise click.ClickException(f"{report.stopped}. Run it again to go on")


def show_gathers(gathers: Sequence[Gather]) -> None:
    if gathers:
        rows = [
            (g.id, f"{g.started:%Y-%m-%d %H:%M}", g.files, g.moved, g.restored, g.destination)
            for g in gathers
        ]
        print_table(["Gather", "When", "Files", "Moved", "Restored", "Into"], rows)
        click.echo()


def show_entries(entries: Sequence[Entry], as_json: bool) -> None:
    fields = "path", "to", "move", "state"
    rows = [(entry.source, entry.target, entry.move, entry.state) for entry in entries]
    if as_json:
        print_json([dict(zip(fields, row, strict=True)) for row in rows])
    else:
        print_table([field.title() for field in fields], rows)


def _step(step: Step) -> dict[str, object]:
    how = {"kind": step.kind, "move": step.move, "note": step.note}
    return {"path": step.path, "to": step.to, **how}


def _left(left: Left) -> dict[str, object]:
    why = left.why.name.lower().replace("_", "-")
    return {"path": left.path, "reason": left.reason, "why": why, "instead": left.instead or None}


def _show_files(steps: Sequence[Step], left: Sequence[Left]) -> None:
    if steps:
        print_table(["Bring", "To", "Note"], [(s.path, s.to, s.note) for s in steps])
        click.echo()
    if left:  # those that want a look come last, where they are seen
        print_table(["Leave", "Reason"], [(each.path, each.reason) for each in reversed(left)])
        click.echo()
        counts = Counter(each.why for each in left).items()
        print_table(["Files", "Not brought"], [(f"{count:,}", why) for why, count in counts])
        click.echo()


def _amount(steps: Sequence[Step]) -> str:
    kinds = Counter(step.kind for step in steps)
    named = ", ".join(counted(kinds[k], k) for k in ("photo", "video", "companion") if kinds[k])
    return f"{named} ({file_size(sum(step.size for step in steps))})"


def _prospect(plan: Plan) -> str:
    if not plan.steps:
        return "Nothing to bring."
    text = f"{_amount(plan.steps)} to bring."
    if plan.needed > plan.free:
        return f"{text} That takes {file_size(plan.needed)}, and {file_size(plan.free)} are free."
    return f"{text} Add --apply to {'move' if plan.request.move else 'copy'} them."


def _outcome(report: Report) -> str:
    if not report.brought:
        return "Nothing was brought."
    moved = any(step.move for step in report.brought)
    return f"Brought {_amount(report.brought)}." + " `photoclust undo` moves them back." * moved


COMMANDS = [gather]
