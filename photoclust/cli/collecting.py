"""`albums`, `album` and `flag`."""

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import counted, print_json, print_table, printable, shown_task
from photoclust.errors import PhotoclustError
from photoclust.library.api import Library
from photoclust.model import Album, Flag, Photo

PATHS = click.Path(readable=False)


@click.command()
@with_library
def albums(library: Library, as_json: bool) -> None:
    """List the albums."""
    found = library.albums.all()
    if as_json:
        paths = {photo.id: photo.path for photo in library.items()}
        print_json(
            [
                {"name": a.name, "photos": sorted(filter(None, map(paths.get, a.files)))}
                for a in found
            ]
        )
    elif found:
        print_table(["Photos", "Album"], [[len(album.files), album.name] for album in found])
    else:
        click.echo("No albums.")


@click.command()
@click.argument("name")
@click.argument("action", type=click.Choice(["add", "remove", "rename", "delete"]))
@click.argument("values", nargs=-1, metavar="[PATH... | NEW_NAME]", type=PATHS)
@click.option("--find", metavar="WORDS", help="Also the photos that match these words.")
@with_library
def album(
    library: Library,
    name: str,
    action: str,
    values: tuple[str, ...],
    find: str | None,
    as_json: bool,
) -> None:
    """Make or change the album NAME. No file is touched.

    A PATH is a photo, or a folder for all the photos in it. Adding makes the album if need be.
    """
    wanted = {"rename": 1, "delete": 0}.get(action)
    if wanted is not None and (len(values) != wanted or find):
        raise click.UsageError(f"{action} takes {'the new name' if wanted else 'nothing more'}.")
    own, changed = library.albums, frozenset[int]()

    def photos() -> list[Photo]:
        return library.items_at(values) + (library.find(find) if find else [])

    if action == "add":
        chosen = photos()  # first, so that a wrong path makes no album
        changed = own.add(own.named(name) or own.create(name), chosen)
        said = f"Added {counted(len(changed), 'photo')} to {name}."
    elif action == "remove":
        changed = own.remove(existing_album(library, name), photos())
        said = f"Took {counted(len(changed), 'photo')} out of {name}."
    elif action == "rename":
        own.rename(existing_album(library, name), values[0])
        said = f"Renamed {name} to {values[0]}."
    else:
        own.delete(existing_album(library, name))
        said = f"Deleted the album {name}. Its photos stay in the library."
    if as_json:
        print_json({"changed": len(changed)})
    else:
        click.echo(printable(said))


@click.command()
@click.argument("kind", type=click.Choice([*map(str, Flag), "clear"]))
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=PATHS)
@with_library
def flag(library: Library, kind: str, paths: tuple[str, ...], as_json: bool) -> None:
    """Flag photos, or all those in a folder, as favourites or rejects."""
    photos = library.items_at(paths)
    library.flags.set(photos, None if kind == "clear" else Flag(kind))
    if as_json:
        print_json({"changed": len(photos)})
    else:
        click.echo(
            f"{'Unflagged' if kind == 'clear' else 'Flagged'} {counted(len(photos), 'photo')}."
        )


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=PATHS)
@click.option("--rejected", is_flag=True, help="Also every photo that is flagged as a reject.")
@click.option("--apply", is_flag=True, help="Move the files. Without it, they are only listed.")
@with_library
def delete(
    library: Library, paths: tuple[str, ...], rejected: bool, apply: bool, as_json: bool
) -> None:
    """Move photos to the trash, even the only file of one. `undo` brings them back."""
    if not (paths or rejected):
        raise click.UsageError("Give the photos to delete, or --rejected.")
    photos = library.items_at(paths)
    if rejected:
        flags = library.flags.all()
        photos += [photo for photo in library.items() if flags.get(photo.id) == Flag.REJECT]
    plan = library.cleanup.plan_deletion(photos)
    going, kept = list(plan.removals), {r.photo.path: r.reason for r in plan.held_back}
    companions = list(plan.companions)
    if apply:
        with shown_task() as task:
            report = library.cleanup.apply(plan, task)
        moved = set(report.paths)
        going = [removal for removal in going if removal.photo.path in moved]
        companions = [path for path in companions if path in moved]
        kept |= {file.path: file.reason for file in report.failed}
    if as_json:
        print_json(
            {
                "delete": [
                    {"path": r.photo.path, "reason": r.reason, "last": r.risky} for r in going
                ],
                "companions": companions,
                "kept": [{"path": path, "reason": reason} for path, reason in kept.items()],
            }
        )
        return
    verb = "Moved" if apply else "Would move"
    rows = [(verb, r.photo.path, r.reason) for r in going]
    rows += [(verb, path, "It belongs to one of them.") for path in companions]
    if rows := rows + [("Stays", *each) for each in kept.items()]:
        print_table(["", "Path", "Note"], rows)
    hint = " `photoclust undo` brings them back." if apply else " Add --apply to do so."
    click.echo(f"{verb} {counted(len(going), 'photo')} to the trash." + hint * bool(going))


def existing_album(library: Library, name: str) -> Album:
    if found := library.albums.named(name):
        return found
    raise PhotoclustError(f"There is no album called {name}")


COMMANDS = [albums, album, flag, delete]
