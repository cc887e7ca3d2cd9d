"""A reason for every file that stays behind, be it a photo or not."""

import os
from collections.abc import Container, Iterable, Iterator

from photoclust.files.accounts import Account
from photoclust.files.attributes import read_attributes
from photoclust.files.companions import is_media
from photoclust.files.notes import Notes
from photoclust.files.walking import is_reached
from photoclust.library.gathering.choosing import Choice
from photoclust.library.gathering.plans import Left, Why
from photoclust.logs import log
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store

ACCOUNTING = "Listing what stays behind"


def account(
    store: Store, choice: Choice, roots: list[str], brought: Container[str], own: str, task: Task
) -> list[Left]:
    """For all that lies in `roots`, but for the library's `own` folder."""
    left = dict(choice.left)
    for path in choice.items - left.keys():
        if path in choice.in_place and is_inside(path, roots):
            left[path] = Left(path, Why.IN_PLACE, "It is in the folder already.")
        elif path not in brought and is_inside(path, roots):
            left[path] = Left(path, Why.IN_LIBRARY, "It is one of the library's own files.")
    for owner in list(left.values()):
        for companion in choice.companions.own(owner.path):
            if companion.path not in brought and companion.path not in choice.items:
                reason = f"It belongs to {os.path.basename(owner.path)}. {owner.reason}"
                left.setdefault(companion.path, owner._replace(path=companion.path, reason=reason))
    left |= {each.path: each for each in _notes_left(choice) if each.path not in brought}
    for each in catalog.skipped(store):
        if each.path not in brought and is_inside(each.path, roots):
            left.setdefault(each.path, Left(each.path, Why.UNREADABLE, f"{each.reason}."))
    task.begin(ACCOUNTING)
    linked, tops = catalog.hard_linked(store), list(map(os.fsencode, roots))
    for path in _files(roots, own, task):
        if path not in left and path not in brought:
            left[path] = _stranger(path, tops, linked)
    return list(left.values())


def is_inside(path: str, folders: Iterable[str]) -> bool:
    """Strictly."""
    return any(path.startswith(os.path.join(folder, "")) for folder in folders if folder != path)


def _notes_left(choice: Choice) -> Iterator[Left]:
    """Other organisers' files on a folder's photos. They cannot be split, so they stay."""
    notes = Notes()
    for path in choice.brought:
        for name, said in notes.of(path):
            if any(Account.of(said)):
                reason = "It holds another program's notes on photos that are brought."
                yield Left(os.path.join(os.path.dirname(path), name), Why.RICHER, reason)


def _stranger(path: str, roots: list[bytes], linked: set[str]) -> Left:
    if os.path.islink(path):
        return Left(path, Why.OTHER, "It is a link.")
    folder, name = os.path.split(path)
    if name.startswith("._") and read_attributes(os.path.join(folder, name[2:])).marks():
        return Left(path, Why.RICHER, f"It holds a Mac's tags or comments on {name[2:]}.")
    if not is_reached(os.fsencode(path), roots):
        return Left(path, Why.OTHER, "It is hidden, or lies in a trash or among thumbnails.")
    if not is_media(path):
        return Left(path, Why.OTHER, "It is neither a photo nor a video, and belongs to none.")
    if path in linked:
        return Left(path, Why.DUPLICATE, "It is a hard link: another name for a listed file.")
    return Left(path, Why.UNREADABLE, "No scan has read it: it is excluded, new, or unreadable.")


def _files(roots: list[str], own: str, task: Task) -> Iterator[str]:
    for root in roots:
        if not is_inside(root, roots):
            for folder, folders, names in os.walk(
                root, onerror=lambda error: log.info("%s", error)
            ):
                folders[:] = [name for name in folders if os.path.join(folder, name) != own]
                prefix = os.path.join(folder, "")
                yield from (prefix + name for name in names)
                task.advance(len(names))
