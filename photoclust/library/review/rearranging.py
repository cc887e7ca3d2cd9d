"""Naming, merging and splitting groups. All but a name is recorded as verdicts."""

import unicodedata
from collections.abc import Sequence

from photoclust.errors import PhotoclustError
from photoclust.library.review.amending import Amendment, Draft, drafting
from photoclust.model import Group, GroupKind, Photo
from photoclust.store import names
from photoclust.store.database import Store
from photoclust.store.names import NameRow

LONGEST_NAME = 200


def rename(store: Store, kind: GroupKind, group: Group, name: str) -> Amendment:
    name = " ".join(name.split())
    if len(name) > LONGEST_NAME:
        raise PhotoclustError(f"A name can have at most {LONGEST_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise PhotoclustError("That name holds characters that are not text")
    pictures = {member.photo.picture for member in group.members}
    with store.writing():
        rows = names.of_kind(store, kind)
        # All of the old name goes, or it would pass to photos that once left this group.
        shown = {rows[p].naming for p in pictures & rows.keys() if rows[p].name == group.name}
        old = [row for row in rows.values() if row.picture in pictures or row.naming in shown]
        naming = 1 + max((row.naming for row in rows.values()), default=0)
        new = [NameRow(kind, picture, naming, name) for picture in pictures] if name else []
        names.exchange(store, old, new)
    return Amendment(named=new, unnamed=old)


def merge(store: Store, photos: Sequence[Photo]) -> Amendment:
    with drafting(store) as draft:
        scenes = _scenes_of(draft, photos)
        if len(scenes) < 2:
            raise PhotoclustError("To merge, choose photos that are not in one scene yet")
        _impose(draft, [[exposure for scene in scenes.values() for exposure in scene]], [*scenes])
    return draft.change


def move(store: Store, photos: Sequence[Photo], to: Photo | None) -> Amendment:
    with drafting(store) as draft:
        target = [e for scene in _scenes_of(draft, [to] if to else []).values() for e in scene]
        staying = set(target)
        moved = {draft.exposure(p.picture): p for p in photos}
        moved = {exposure: photo for exposure, photo in moved.items() if exposure not in staying}
        sources = _scenes_of(draft, [*moved.values()]).values()
        rests = [rest for scene in sources if (rest := [e for e in scene if e not in moved])]
        if to and not moved:
            raise PhotoclustError("Those photos are in that scene already")
        if not to and not rests:
            raise PhotoclustError("To split a scene, choose some of its photos but not all")
        _impose(draft, [[*moved, *target], *rests], [*target[:1], *moved])
    return draft.change


def separate(store: Store, photos: Sequence[Photo], group: Group) -> Amendment:
    """Take photos out of a group of duplicates."""
    leaving = dict.fromkeys(photo.picture for photo in photos)
    staying = [m.photo.picture for m in group.members if m.photo.picture not in leaving]
    if not staying:
        raise PhotoclustError("Nothing would be left: files with identical pixels stay together")
    pairs = [(staying[0], picture) for picture in leaving]
    with drafting(store, pairs) as draft:
        for a, b in pairs:
            draft.withdraw(draft.on(a, b))
            draft.overrule(a, b, False)
            draft.add(a, b, False)
    return draft.change


def _scenes_of(draft: Draft, photos: Sequence[Photo]) -> dict[int, list[int]]:
    """Each scene that holds one of the photos, by that photo's exposure. A loner is a scene."""
    scene_of = {exposure: scene for scene in draft.scene_state.scenes for exposure in scene}
    found: dict[int, tuple[int, list[int]]] = {}
    for exposure in (draft.exposure(photo.picture) for photo in photos):
        scene = scene_of.get(exposure, [exposure])
        found.setdefault(scene[0], (exposure, scene))
    return dict(found.values())


def _impose(draft: Draft, parts: list[list[int]], chosen: list[int]) -> None:
    """Make each part a scene. The exposures that the user has `chosen` lie in the first.

    Beyond that choice only the verdicts that are needed get recorded, since the user has not
    looked at the other pairs.
    """
    part_of = {exposure: number for number, part in enumerate(parts) for exposure in part}
    draft.withdraw(
        verdict
        for verdict in draft.verdicts.values()
        if verdict.a in part_of
        and verdict.b in part_of
        and verdict.same != (part_of[verdict.a] == part_of[verdict.b])
    )
    wanted = [(chosen[0], other, True) for other in chosen[1:]]
    wanted += [(parts[0][0], part[0], False) for part in parts[1:]]
    while wanted:
        for a, b, same in wanted:
            if draft.implied(a, b) != same:
                draft.overrule(a, b, same)
                draft.add(a, b, same)
        wanted = _corrections(draft.scene_state.under([*draft.verdicts.values()]), parts)


def _corrections(scenes: list[list[int]], parts: list[list[int]]) -> list[tuple[int, int, bool]]:
    head = {exposure: scene[0] for scene in scenes for exposure in scene}
    homes: dict[int, int] = {}
    wanted = []
    for first, *_ in parts:
        if (other := homes.setdefault(head.get(first, first), first)) != first:
            wanted.append((other, first, False))
    for first, *others in parts:
        fetched = {head.get(first, first)}
        for exposure in others:
            if (scene := head.get(exposure, exposure)) not in fetched:
                wanted.append((first, exposure, True))
                if scene not in homes:  # a stray piece comes along whole
                    fetched.add(scene)
    return wanted
