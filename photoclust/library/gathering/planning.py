"""What a gather or an import would do. Nothing is written outside the library's own folder."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cache

from photoclust.errors import PhotoclustError, Unreadable
from photoclust.files.content import digest_of_file, is_fingerprint
from photoclust.files.walking import as_prefix, is_mounted, mount_point
from photoclust.library.cleanup.rules import Rules
from photoclust.library.duplicates.scanned_files import ScannedFile, holds_package
from photoclust.library.gathering import outside
from photoclust.library.gathering.accounting import account, is_inside
from photoclust.library.gathering.bundling import Bundler
from photoclust.library.gathering.choosing import Choice, Chooser, Spot
from photoclust.library.gathering.patterns import Pattern
from photoclust.library.gathering.plans import Bundle, Plan, Request, in_order
from photoclust.library.gathering.recording import is_filled
from photoclust.library.inventory.folders import checked_folder, real_path
from photoclust.library.organise.copying import existing_part, free_bytes
from photoclust.logs import tolerating
from photoclust.model import GUESSES, Photo
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates, exclusions, flags, gathers
from photoclust.store.database import Store


def checked(store: Store, request: Request) -> Request:
    """With real paths. Raises if it cannot be done."""
    Pattern(request.pattern)
    destination, own = os.fsdecode(real_path(request.destination)), os.path.realpath(store.root)
    sources = sorted({os.fsdecode(checked_folder(store, each)) for each in request.sources})
    if not os.path.isdir(nearest := existing_part(destination)):
        raise PhotoclustError(f"{nearest} is not a folder that can be reached")
    if destination == own or is_inside(destination, [own]):
        raise PhotoclustError("That folder holds the library itself; choose another for the photos")
    if holds_package(destination):
        raise PhotoclustError("That folder is inside another application's photo library")
    if destination in sources:
        raise PhotoclustError("Choose a destination other than the folder that is imported")
    for folder in catalog.folders(store):
        if folder.offline and is_inside(os.path.join(destination, "."), [folder.path]):
            raise PhotoclustError(f"{folder.path} is offline; connect its drive first")
    return replace(request, destination=destination, sources=tuple(sources))


def forget_if_emptied(store: Store, destination: str) -> None:
    """A scan takes an absent folder for a drive that is away. If the drive is there, it is not."""
    with tolerating(f"Listing {destination}", OSError):
        path = real_path(destination)
        if path in catalog.folder_paths(store) and not is_filled(destination):
            mount, prefix = mount_point(path), as_prefix(path)
            rows = (row for row in catalog_updates.file_rows(store) if row.path.startswith(prefix))
            gone = [r.id for r in rows if r.id and r.state != "missing" and r.mount == mount]
            if gone and is_mounted(mount):
                catalog_updates.mark_missing(store, gone)


def plan(store: Store, request: Request, task: Task) -> Plan:
    """For the holder of the write lock, with a `checked` request and a fresh scan."""
    choice, destination = Choice(), request.destination
    folders = list(request.sources)
    if outside.has_foreign_files(store, destination, task):
        folders.append(destination)
    roots = list(request.sources) or [os.fsdecode(path) for path in catalog.folder_paths(store)]
    with outside.compared(store, folders, task) if folders else nullcontext() as scratch:
        if scratch and request.sources:
            spots = _import_spots(store, request)
            Chooser(scratch, request, choice, spots, _rejections(store)).choose(task)
        else:
            spots = _gather_spots(store, request, roots)
            if scratch:
                choice = _had_already(store, scratch, request, spots, task)
            Chooser(store, request, choice, spots).choose(task)
        bundles = tuple(Bundler(request, choice, _anchors(store)).bundles(task))
        brought = {step.path for bundle in bundles for step in bundle}
        read = scratch if scratch and request.sources else store
        left = account(read, choice, roots, brought, os.path.realpath(store.root), task)
    _check_in_sight(store, destination, bundles)
    needed = _needed(bundles, destination)
    return Plan(request, bundles, tuple(in_order(left)), needed, free_bytes(destination))


def _gather_spots(store: Store, request: Request, roots: list[str]) -> Callable[[Photo], Spot]:
    """A copy never doubles a file in the destination. A move sorts what is in the wrong folder."""
    pattern, destination = Pattern(request.pattern), request.destination
    prefix, inner = os.path.join(destination, ""), [r for r in roots if is_inside(r, [destination])]
    brought, added = gathers.brought_files(store), gathers.was_added(store, destination)

    def is_in_place(photo: Photo) -> bool:
        folders = photo.path[len(prefix) :].split(os.sep)[:-1]
        ours, scattered = photo.id in brought, is_inside(photo.path, inner)
        if not request.move:
            return ours or not scattered or pattern.fits(folders)
        # What lay in the destination before it joined the library is left as its owner had it.
        if added and not (ours or scattered):
            return True
        return pattern.fits(folders, None if photo.date_source in GUESSES else photo)

    return lambda photo: (
        Spot.DESTINATION if photo.path.startswith(prefix) and is_in_place(photo) else Spot.SOURCE
    )


def _import_spots(store: Store, request: Request) -> Callable[[Photo], Spot]:
    ours, destination = {item.path for item in catalog.items(store)}, request.destination
    inner = [source for source in request.sources if is_inside(source, [destination])]

    def spot_of(photo: Photo) -> Spot:
        if is_inside(photo.path, [destination]) and not is_inside(photo.path, inner):
            return Spot.DESTINATION
        return Spot.LIBRARY if photo.path in ours else Spot.SOURCE

    return spot_of


def _had_already(
    store: Store, scratch: Store, request: Request, spots: Callable[[Photo], Spot], task: Task
) -> Choice:
    """The library's files for which a foreign file in the destination stands."""
    ours, trial, choice = {item.path: item for item in catalog.items(store)}, Choice(), Choice()

    def spot_of(photo: Photo) -> Spot:
        return spots(ours[photo.path]) if photo.path in ours else Spot.DESTINATION

    Chooser(scratch, request, trial, spot_of).choose(task)
    choice.in_place = trial.in_place - ours.keys()
    choice.left = {p: left for p, left in trial.left.items() if left.instead in choice.in_place}
    choice.companions.adopted = {
        path: own for path, own in trial.companions.adopted.items() if path in choice.in_place
    }
    return choice


def _rejections(store: Store) -> Callable[[ScannedFile], str | None]:
    flagged, cleaned = flags.rejected(store), gathers.cleaned_up(store)
    digests, pictures, sizes = ({row[column] for row in cleaned} for column in range(3))

    def rejection(file: ScannedFile) -> str | None:
        photo, _, digest = file
        if is_fingerprint(digest) and photo.size in sizes:
            with tolerating(f"Reading {photo.path}", Unreadable):
                digest = digest_of_file(photo.path)
        if digest in flagged.digests or photo.picture in flagged.pictures:
            return "You deleted or rejected it before."
        return (
            "You cleaned it up before." if digest in digests or photo.picture in pictures else None
        )

    return rejection


def _anchors(store: Store) -> Callable[[Photo], str | None]:
    rules = Rules(store)

    def anchor(photo: Photo) -> str | None:
        reason = rules.protection(photo)
        if not reason and photo.path in rules.families.link_targets:
            reason = "A symbolic link in the library points to it."
        return reason and f"{reason} So it is copied, and not moved."

    return anchor


def _check_in_sight(store: Store, destination: str, bundles: tuple[Bundle, ...]) -> None:
    """What no scan comes to would leave the library, and be brought again each time."""
    excluded, roots = exclusions.read(store), [os.fsencode(destination)]
    roots += catalog.folder_paths(store)
    for bundle in bundles if excluded else ():
        if excluded.covers(os.fsencode(bundle[0].to), roots):
            raise PhotoclustError(f"{bundle[0].to} would be excluded from the library")


def _needed(bundles: tuple[Bundle, ...], destination: str) -> int:
    """A move within one volume takes no room."""
    volume = cache(lambda folder: os.stat(existing_part(folder)).st_dev)
    return sum(
        step.size
        for bundle in bundles
        for step in bundle
        if not step.move or volume(os.path.dirname(step.path)) != volume(destination)
    )
