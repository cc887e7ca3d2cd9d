"""`sidecars`."""

from dataclasses import asdict

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import counted, print_json, printable, shown_task
from photoclust.library.api import Library


@click.command()
@click.option("--apply", is_flag=True, help="Write them. Without it, they are only listed.")
@with_library
def sidecars(library: Library, apply: bool, as_json: bool) -> None:
    """Write flags, albums, names and corrected dates to XMP sidecars.

    digiKam and darktable read them. The photos' own files are not touched.
    """
    if apply:
        with shown_task() as task:
            report = library.sidecars.write(task)
        paths, failed = report.written, report.failed
    else:
        paths, failed = library.sidecars.due(), []
    if as_json:
        print_json({"sidecars": paths, "failed": list(map(asdict, failed))})
        return
    for line in *paths, *(f"{each.path}: {each.reason}" for each in failed):
        click.echo(printable(line))
    count = counted(len(paths), "sidecar")
    if not (paths or failed):
        click.echo("The sidecars are up to date.")
    else:
        click.echo(f"Wrote {count}." if apply else f"Would write {count}. Add --apply to do so.")


COMMANDS = [sidecars]
