"""`repeats` and `sharpest`."""

from typing import Any

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import file_size, print_json, print_table, shown_task
from photoclust.library.api import Library
from photoclust.library.organise import bursts
from photoclust.library.organise.repeats import RepeatedFolder


@click.command()
@with_library
def repeats(library: Library, as_json: bool) -> None:
    """List folders whose photos all exist in another folder."""
    found = library.organise.repeated_folders()
    if as_json:
        print_json([_described(folder) for folder in found])
    elif found:
        heading = "Photos", "Size", "They are", "Other files", "Folder", "All its photos are in"
        print_table(heading, map(_row, found))
    else:
        click.echo("No folder repeats another.")


@click.command()
@click.argument("photos", nargs=-1, required=True, type=click.Path())
@with_library
def sharpest(library: Library, photos: tuple[str, ...], as_json: bool) -> None:
    """Rank PHOTOS, or one photo's scene, by sharpness."""

    frames = library.organise.burst(photos)
    with shown_task() as task:
        scores = library.organise.sharpness(frames, task)
    best, shares = bursts.sharpest(scores), bursts.shares(scores)
    frames.sort(key=lambda frame: (frame != best, -scores.get(frame, -1)))
    if as_json:
        print_json([{"path": frame.photo.path, "sharpness": shares.get(frame)} for frame in frames])
        return
    rows = [
        [f"{shares[f]:.0%}" if f in shares else f.repeats or "unknown", f.photo.path]
        for f in frames
    ]
    print_table(["Sharpness", "Path"], rows)


def _described(folder: RepeatedFolder) -> dict[str, Any]:
    return {
        "path": folder.path,
        "holder": folder.holder or None,
        "photos": len(folder.pairs),
        "identical": folder.identical,
        "size": folder.size,
        "mutual": folder.mutual,
        "other_files": folder.other_files,
    }


def _row(folder: RepeatedFolder) -> list[object]:
    facts = len(folder.pairs), file_size(folder.size), folder.likeness, folder.other_files
    return [*facts, folder.path, folder.holder or "several library folders"]


COMMANDS = [repeats, sharpest]
