"""`photos`, and `date`, which corrects dates."""

import re
from collections import defaultdict
from datetime import timedelta
from typing import Any

import click

from photoclust.cli.collecting import existing_album
from photoclust.cli.options import with_library
from photoclust.cli.output import counted, print_json, print_table
from photoclust.library.api import Library
from photoclust.model import GUESSES, Details, Flag, Photo

_SHIFT = re.compile(r"([+-]?)(?:(\d{1,6})d)?(?:(\d{1,6})h)?(?:(\d{1,6})m)?(?:(\d{1,9})s)?")


@click.command()
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--album", metavar="NAME", help="Only those in this album.")
@click.option("--flag", type=click.Choice(list(map(str, Flag))), help="Only those with this flag.")
@with_library
def photos(
    library: Library, words: tuple[str, ...], album: str | None, flag: str | None, as_json: bool
) -> None:
    """List the photos and videos that match every WORD, with their dates.

    Words are sought in file and folder names, captions, keywords, the names of places, scenes and
    albums, cameras, and dates such as "july 2014". Letter case and accents do not matter.
    """
    found = library.find(" ".join(words)) if words else library.items()
    if album is not None:
        files = existing_album(library, album).files
        found = [photo for photo in found if photo.id in files]
    if flag:
        flags = library.flags.all()
        found = [photo for photo in found if flags.get(photo.id) == flag]
    print_photos(library, found, as_json)


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, metavar="PHOTO...", type=click.Path(readable=False)
)
@click.option("--set", "to", metavar="DATE", help="Such as 1962-07, or 1962-07-14T15:30.")
@click.option("--shift", metavar="TIME", help="Such as +1h, or -2d3h30m.")
@click.option("--clear", is_flag=True, help="Take back the correction.")
@with_library
def date(
    library: Library,
    paths: tuple[str, ...],
    to: str | None,
    shift: str | None,
    clear: bool,
    as_json: bool,
) -> None:
    """Show or correct the dates of photos. Their files are not written to."""
    if (to is not None) + (shift is not None) + clear > 1:
        raise click.UsageError("Give only one of --set, --shift and --clear.")
    chosen = library.dates.photos_at(paths)
    if to is not None:
        library.dates.set(chosen, to)
    elif shift is not None:
        library.dates.shift(chosen, _duration(shift))
    elif clear:
        library.dates.clear(chosen)
    print_photos(library, library.dates.photos_at(paths), as_json)


def print_photos(library: Library, found: list[Photo], as_json: bool) -> None:
    details = library.dates.details(found)
    listed = [(photo, details[photo.id]) for photo in found if photo.id in details]
    if as_json:
        flags, albums = library.flags.all(), defaultdict(list)
        for album in library.albums.all():
            for file in album.files:
                albums[file].append(album.name)
        print_json(
            [
                _described(p, own) | {"flag": flags.get(p.id), "albums": albums[p.id]}
                for p, own in listed
            ]
        )
        return
    rows = [
        [
            own.date[:19].replace("T", " "),
            own.date_source + "?" * (own.date_source in GUESSES),
            p.path,
        ]
        for p, own in listed
    ]
    if rows:
        print_table(["Taken", "From", "Path"], rows)
    click.echo(counted(len(rows), "item") + ".")


def _described(photo: Photo, details: Details) -> dict[str, Any]:
    return {
        "path": photo.path,
        "kind": photo.kind,
        "taken": photo.date,
        "taken_from": photo.date_source,
        "guessed": photo.date_source in GUESSES,
        "latitude": details.latitude,
        "longitude": details.longitude,
        "position_from": details.position_source,
        "caption": details.caption,
        "caption_from": details.caption_source,
        "keywords": details.keywords,
        "camera": photo.camera,
        "width": photo.width,
        "height": photo.height,
        "size": photo.size,
    }


def _duration(text: str) -> timedelta:
    found = _SHIFT.fullmatch(text)
    if not (found and any(found.groups()[1:])):
        raise click.BadParameter("Write it as +1h or -2d3h30m.", param_hint="--shift")
    days, hours, minutes, seconds = map(int, found.groups("0")[1:])
    size = timedelta(days, seconds, minutes=minutes, hours=hours)
    return -size if found[1] == "-" else size


COMMANDS = [photos, date]
