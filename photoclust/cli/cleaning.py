"""`clean`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import counted, file_size, print_json, print_table

if TYPE_CHECKING:
    from photoclust.library.api import Library
    from photoclust.library.cleanup_plan import Removal


@click.command()
@with_library
def clean(library: "Library", as_json: bool) -> None:
    """Show which files could go without loss. Nothing is moved."""
    plan = library.plan_cleanup()
    if as_json:
        print_json({"remove": _steps(plan.removals), "held_back": _steps(plan.held_back)})
        return
    for title, removals in ("Remove", plan.removals), ("Held back", plan.held_back):
        if removals:
            print_table([title, "Keeper", "Reason"], [list(s.values()) for s in _steps(removals)])
            click.echo()
    click.echo(f"{counted(len(plan.removals), 'file')} could go, freeing {file_size(plan.gain)}.")


def _steps(removals: Iterable["Removal"]) -> list[dict[str, str]]:
    return [{"path": r.photo.path, "keeper": r.keeper.path, "reason": r.reason} for r in removals]


COMMANDS = [clean]
