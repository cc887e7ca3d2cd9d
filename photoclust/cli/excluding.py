"""`exclude`."""

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import print_json, print_table
from photoclust.library.api import Library


@click.command()
@click.argument("folders", nargs=-1, metavar="[FOLDER]...", type=click.Path(readable=False))
@click.option("--pattern", "patterns", multiple=True, help="A name such as '*.gif' or Screenshots.")
@click.option("--remove", is_flag=True, help="Stop excluding these, from the next scan on.")
@with_library
def exclude(
    library: Library,
    folders: tuple[str, ...],
    patterns: tuple[str, ...],
    remove: bool,
    as_json: bool,
) -> None:
    """Leave folders or names out of the library, and list what is left out.

    No file is touched, and albums, flags and verdicts are kept.
    """
    if folders or patterns:
        (library.include if remove else library.exclude)(folders, patterns)
    elif remove:
        raise click.UsageError("Say which folder or --pattern to stop excluding.")
    now = library.exclusions()
    if as_json:
        print_json({"folders": now.folders, "patterns": now.patterns})
    elif now:
        rows = [("folder", path) for path in now.folders] + [("pattern", p) for p in now.patterns]
        print_table(["Kind", "Excluded"], rows)
    else:
        click.echo("Nothing is excluded.")


COMMANDS = [exclude]
