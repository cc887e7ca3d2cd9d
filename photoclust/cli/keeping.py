"""What a clean-up obeys: `keep`, `swap` and `folders`."""

from dataclasses import asdict

import click

from photoclust.cli.options import with_library
from photoclust.cli.output import print_json, print_table
from photoclust.library.api import Library
from photoclust.model import Role

ROLES = ["normal", "preferred", "protected"]


@click.command()
@click.argument("photo", type=click.Path(readable=False))
@click.option("--clear", is_flag=True, help="Take back the choice for this photo's group.")
@with_library
def keep(library: Library, photo: str, clear: bool, as_json: bool) -> None:
    """Make PHOTO the best file of its duplicate group."""
    library.cleanup.choose_keeper(photo, chosen=not clear)
    if as_json:
        print_json({})


@click.command()
@click.argument("keeps", type=click.Path(readable=False))
@click.argument("loses", type=click.Path(readable=False))
@with_library
def swap(library: Library, keeps: str, loses: str, as_json: bool) -> None:
    """Of equal files in two folders, keep those in KEEPS and remove those in LOSES."""
    library.cleanup.swap(keeps, loses)
    if as_json:
        print_json({})


@click.command()
@click.argument("paths", nargs=-1, metavar="[FOLDER]...", type=click.Path(readable=False))
@click.option("--role", type=click.Choice(ROLES), help="Give the folders this role.")
@with_library
def folders(library: Library, paths: tuple[str, ...], role: Role | None, as_json: bool) -> None:
    """List the library's folders, or add some for the next scan.

    A preferred folder's files are kept first. Nothing in a protected folder is ever removed.
    """
    if role and not paths:
        raise click.UsageError("Name the folder that gets the role.")
    for path in paths:
        if role:
            library.cleanup.set_role(path, role)
        else:
            library.add_folder(path)
    found = library.folders()
    if as_json:
        print_json(list(map(asdict, found)))
        return
    rows = [[f.role, "offline" if f.offline else f"{f.photos:,}", f.path] for f in found]
    print_table(["Role", "Photos", "Folder"], rows)


COMMANDS = [keep, swap, folders]
