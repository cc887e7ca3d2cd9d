"""`groups` and `pairs`."""

from typing import Any, get_args

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import counted, file_size, print_json, print_table, printable
from photoclust.library.api import Library
from photoclust.model import Group, GroupKind, Member, SceneLevel

KINDS = ["duplicates", "scenes", "places"]


@click.command()
@click.option("--kind", type=click.Choice(KINDS), default="duplicates", show_default=True)
@click.option(
    "--level",
    type=click.Choice(get_args(SceneLevel)),
    help="For scenes: frames seconds apart, one subject (the default), or one place.",
)
@with_library
def groups(library: Library, kind: GroupKind, level: SceneLevel | None, as_json: bool) -> None:
    """List the groups, each with its best photo first."""
    if level and kind != "scenes":
        raise click.UsageError("--level goes with --kind scenes")
    found = library.scenes(level) if level else library.groups(kind)
    if as_json:
        print_json([_described_group(group, kind) for group in found])
        return
    if not found:
        click.echo(f"No {kind}.")
        return
    rows: list[list[object]] = []
    for number, group in enumerate(found, 1):
        title = f"{number} {group.name}".rstrip()
        for member in group.members:
            photo = member.photo
            size = f"{photo.width} × {photo.height}" + f", {photo.length}" * bool(photo.length)
            rows.append([title, member.label, size, file_size(photo.size), photo.path])
        rows.append([])
    print_table(["Group", "" if kind == "scenes" else "Is", "Pixels", "Size", "Path"], rows)
    spare = sum(group.spare for group in found)
    click.echo(
        counted(len(found), "group") + (f", {file_size(spare)} in copies." if spare else ".")
    )


@click.command()
@click.option("--suggested", is_flag=True, help="Only those worth judging, the most useful first.")
@with_library
def pairs(library: Library, suggested: bool, as_json: bool) -> None:
    """List related pairs of photos, most certain first."""
    found = library.review.suggestions().first if suggested else library.pairs()
    if as_json:
        keys = ["score", "relation", *(["doubt", "reason"] if suggested else [])]
        print_json(
            [{"a": p.a.path, "b": p.b.path} | {k: getattr(p, k) for k in keys} for p in found]
        )
        return
    for pair in found:
        click.echo(f"{printable(pair.a.path)}\t{printable(pair.b.path)}\t{pair.score:.4f}")


def _described_group(group: Group, kind: GroupKind) -> dict[str, Any]:
    photos = [_described(member) for member in group.members]
    if kind == "places":
        photos = [photo | {"inferred": photo["relation"] == "inferred"} for photo in photos]
    return {"name": group.name or None, **group.details(), "photos": photos}


def _described(member: Member) -> dict[str, Any]:
    photo = member.photo
    return {
        "path": photo.path,
        "kind": photo.kind,
        "duration": photo.duration,
        "relation": member.relation,
        "label": member.label,
        "reason": member.reason,
        "width": photo.width,
        "height": photo.height,
        "size": photo.size,
        "taken": photo.taken,
    }


COMMANDS = [groups, pairs]
