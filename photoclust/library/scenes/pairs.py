"""Every pair of photos for which there is evidence, measured or inferred."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from photoclust.library.duplicates.groups import duplicate_groups
from photoclust.library.duplicates.videos import video_relations
from photoclust.library.scenes.groups import scene_groups
from photoclust.matching.relations import CERTAIN
from photoclust.model import Member, Pair, Photo, Relation
from photoclust.store import catalog, duplicates, verdicts
from photoclust.store import scenes as stored_scenes
from photoclust.store.database import Store

# A larger group lists each photo with its best one only, or the list would grow with the square.
MAX_ALL_PAIRS = 60


def ranked_pairs(store: Store) -> list[Pair]:
    """Most certain first. Pairs that a verdict has set apart are left out."""
    ends, scores = stored_scenes.links(store)
    measured = dict(zip(map(tuple, ends.tolist()), scores.tolist(), strict=True))
    originals, probable = duplicates.originals(store), duplicates.probable(store)
    probable |= video_relations(store, originals, verdicts.different(store))[0]
    found: dict[frozenset[int], Pair] = {}

    def add(a: Photo, b: Photo, score: float, relation: str) -> None:
        found.setdefault(frozenset((a.id, b.id)), Pair(a, b, score, relation))

    copies = duplicate_groups(store)
    for group in copies:
        for a, b in _pairs_in(group.members):
            add(a.photo, b.photo, 1.0, _duplicate_relation(a, b, originals, probable))
    scenes, judged = scene_groups(store), verdicts.current(store)
    scene_of = {m.photo.picture: group.id for group in copies for m in group.members}
    scene_of |= {m.photo.picture: group.id for group in scenes for m in group.members}

    def homes(a: int, b: int) -> frozenset[int]:
        return frozenset((scene_of.get(a, a), scene_of.get(b, b)))

    apart = {homes(verdict.a, verdict.b) for verdict in judged if not verdict.same}
    for verdict in judged:
        if verdict.same:
            low, high = sorted(originals.get(p, p) for p in (verdict.a, verdict.b))
            measured[low, high] = 1.0
    for group in scenes:
        for a, b in _pairs_in(group.members):
            low, high = sorted(originals.get(m.photo.picture, m.photo.picture) for m in (a, b))
            add(a.photo, b.photo, _in_one_scene(measured.get((low, high), 0)), Relation.SCENE)
    files = catalog.photos_of(store, {picture for pair in measured for picture in pair})
    for (low, high), score in measured.items():
        if low != high and low in files and high in files and homes(low, high) not in apart:
            together = len(homes(low, high)) == 1
            score = _in_one_scene(score) if together else score * CERTAIN
            add(files[low][0], files[high][0], score, Relation.SCENE)
    return sorted(found.values(), key=lambda p: (-p.score, p.a.picture, p.b.picture, p.a.path))


def _in_one_scene(measured: float) -> float:
    """Sharing a scene puts a pair above all that do not; its own match ranks it among the rest."""
    return CERTAIN + (1 - CERTAIN) * measured


def _pairs_in(members: Sequence[Member]) -> Iterator[tuple[Member, Member]]:
    if len(members) <= MAX_ALL_PAIRS:
        return combinations(members, 2)
    return ((members[0], other) for other in members[1:])


def _duplicate_relation(
    a: Member, b: Member, originals: dict[int, int], probable: dict[int, int]
) -> str:
    ours, theirs = a.photo.picture, b.photo.picture
    if ours == theirs or {a.relation, b.relation} <= {"keeper", Relation.IDENTICAL}:
        return Relation.IDENTICAL
    ours, theirs = originals.get(ours, ours), originals.get(theirs, theirs)
    if ours == theirs:
        return Relation.COPY
    alike = probable.get(ours, ours) == probable.get(theirs, theirs)
    return Relation.PROBABLE if alike else Relation.EDIT
