"""`export`."""

from pathlib import Path

import click

from photoclust.cli.listing import KINDS
from photoclust.cli.options import with_library
from photoclust.cli.output import counted, print_json, printable, shown_task
from photoclust.cli.searching import box_option
from photoclust.library.api import Library
from photoclust.library.organise.exporting import Format
from photoclust.library.organise.parcels import Parcel
from photoclust.model import Box, GroupKind

FORMATS: "dict[str, Format]" = {".csv": "csv", ".html": "html", ".htm": "html"}


@click.command()
@click.argument("target", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--as",
    "form",
    type=click.Choice(["folders", "csv", "html"]),
    help="Default: by TARGET's extension, or else copies in folders.",
)
@click.option(
    "--kind",
    type=click.Choice(KINDS),
    help="Which groups. Default: duplicates.",
)
@click.option("--search", "image", metavar="IMAGE", help="Export this picture's matches instead.")
@box_option
@click.option(
    "--top", type=click.IntRange(1), default=200, show_default=True, help="Matches at most."
)
@with_library
def export(
    library: Library,
    target: Path,
    form: "Format | None",
    kind: GroupKind | None,
    image: str | None,
    box: Box | None,
    top: int,
    as_json: bool,
) -> None:
    """Export groups or matches as copies, CSV or a contact sheet.

    Makes TARGET, or something new inside it if it is a folder. Nothing is overwritten.
    """

    if image and kind:
        raise click.UsageError("Choose either --kind or --search.")
    if box and not image:
        raise click.UsageError("--box needs --search.")
    if image:
        hits = library.search(image, box, top=top).hits
        parcel = Parcel.of_hits(hit for hit in hits if hit.verified)
    else:
        kind = kind or "duplicates"
        parcel = Parcel.of_groups(kind.capitalize(), library.groups(kind))
    form = form or FORMATS.get(target.suffix.lower(), "folders")
    with shown_task() as task:
        done = library.organise.export(parcel, form, target, task)
    if as_json:
        failed = [{"path": file.path, "reason": file.reason} for file in done.failed]
        print_json({"path": str(done.path), "photos": done.photos, "skipped": failed})
        return
    for file in done.failed:
        click.echo(printable(f"Not copied: {file.path}: {file.reason}"), err=True)
    click.echo(f"Exported {counted(done.photos, 'photo')} to {printable(str(done.path))}")


COMMANDS = [export]
