"""`scan`."""

from dataclasses import asdict

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import counted, print_json, print_table, shown_task
from photoclust.library.api import Library


@click.command()
@click.argument("folders", nargs=-1, metavar="[FOLDER]...", type=click.Path(readable=False))
@click.option("--quick", is_flag=True, help="Stop once identical files and copies are found.")
@click.option("--groups", is_flag=True, help="Stop once duplicates and scenes are grouped.")
@with_library
def scan(
    library: Library, folders: tuple[str, ...], quick: bool, groups: bool, as_json: bool
) -> None:
    """Add folders to the library and group their photos.

    Without a folder, rescans all of the library's. Only new and changed files are read.
    """
    if not folders and not library.folders():
        raise click.UsageError("The library has no folders yet: name one to scan.")
    with shown_task() as task:
        report = library.scan(folders, quick=quick, groups=groups, task=task)
    if as_json:
        print_json(asdict(report))
        return
    click.echo(
        f"{counted(report.photos, 'photo')}: {report.added:,} added, "
        f"{report.changed:,} changed, {report.missing:,} missing."
    )
    if report.videos:
        click.echo(f"{counted(report.videos, 'video')}: {report.videos_added:,} added.")
    if report.skipped:
        click.echo()
        print_table(["Skipped", "Reason"], [(each.path, each.reason) for each in report.skipped])


COMMANDS = [scan]
