"""`search`."""

import json
import math
import os
from typing import Any, BinaryIO

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import print_json, print_table, printable
from photoclust.errors import PhotoclustError
from photoclust.library.api import Library
from photoclust.model import Box, Hit, Lack, Mark, SearchResult

_LACKS = {
    Lack.MODEL: "Things are not found by their look: `photoclust model --fetch` adds that.",
    Lack.SCAN: "Things are not found by their look until the next scan.",
}


def _parse_box(ctx: click.Context, option: click.Parameter, text: str | None) -> Box | None:
    try:
        return None if text is None else _as_box(text.split(","))
    except ValueError:
        raise click.BadParameter("give four numbers, as in 120,80,640,400") from None


box_option = click.option(
    "--box",
    metavar="X0,Y0,X1,Y1",
    callback=_parse_box,
    help="Find only this part, in pixels of the upright full-size photo.",
)


@click.command()
@click.argument("image", required=False, type=click.Path(readable=False))
@box_option
@click.option(
    "--batch",
    type=click.File("rb"),
    help='A file with one {"image": ..., "box": [...] or null} a line.',
)
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="Hits at most.")
@click.option("--right", metavar="PHOTO", multiple=True, help="A hit to find more like.")
@click.option("--wrong", metavar="PHOTO", multiple=True, help="A hit to find fewer like.")
@with_library
def search(
    library: Library,
    image: str | None,
    box: Box | None,
    batch: BinaryIO | None,
    top: int,
    right: tuple[str, ...],
    wrong: tuple[str, ...],
    as_json: bool,
) -> None:
    """Find the photos that show what IMAGE shows.

    IMAGE need not be in the library.
    """
    if batch and (image or box or right or wrong):
        raise click.UsageError("--batch takes its images and boxes from the file, and no marks.")
    if not batch and not image:
        raise click.UsageError("Name an IMAGE, or a file of queries with --batch.")
    marks = [Mark(photo, True) for photo in library.items_at(right)]
    marks += [Mark(photo, False) for photo in library.items_at(wrong)]
    queries = _read_batch(batch) if batch else [(str(image), box)]
    for number, (path, region) in enumerate(queries):
        result = library.search(path, region, top=top, marks=marks)
        if result.lacks and result.indexed and not number:
            click.echo(_LACKS[result.lacks], err=True)
        _explain(path, result)
        if as_json:
            print_json([_described(hit) for hit in result.hits])
            continue
        if batch:
            click.secho(f"\n{printable(path)}", bold=True)
        if result.hits:
            print_table(["Score", "Match", "Path"], map(_row, result.hits))
        else:
            click.echo("Nothing found.")


def _read_batch(file: BinaryIO) -> list[tuple[str, "Box | None"]]:
    """All of it, so that a mistake on a late line shows before any search has run."""
    queries = []
    for number, line in enumerate(file, 1):
        if line.strip():
            try:
                query = json.loads(line)
                image, box = query["image"], query.get("box")
                if not isinstance(image, str) or not isinstance(box, list | None):
                    raise TypeError
                if b"\0" in os.fsencode(image) or {*map(type, box or ())} - {int, float}:
                    raise ValueError
                queries.append((image, None if box is None else _as_box(box)))
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
                expected = '{"image": "photo.jpg", "box": [x0, y0, x1, y1] or null}'
                raise PhotoclustError(f"Line {number} of {file.name} is not {expected}") from None
    return queries


def _as_box(values: list[Any]) -> Box:
    x0, y0, x1, y1 = (round(float(value), 3) for value in values)  # a speck is an empty box
    if not all(map(math.isfinite, (x0, y0, x1, y1))):
        raise ValueError
    return x0, y0, x1, y1


def _explain(path: str, result: SearchResult) -> None:
    if result.too_plain:
        click.echo(f"{printable(path)}: too little detail to search for.", err=True)
    if result.indexed < result.total:
        click.echo(f"Only {result.indexed:,} of {result.total:,} photos are indexed.", err=True)


def _described(hit: Hit) -> dict[str, Any]:
    return {"path": hit.photo.path, "score": hit.score, "verified": hit.verified, "quad": hit.quad}


def _row(hit: Hit) -> list[str]:
    return [f"{hit.score:.3f}", "verified" if hit.verified else "looks like it", hit.photo.path]


COMMANDS = [search]
