"""Every pair of photos for which there is evidence, measured or inferred."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from photoclust.library.duplicates import duplicate_groups
from photoclust.library.results import Member, Pair
from photoclust.library.scenes import scene_groups
from photoclust.matching.relations import CERTAIN, Relation
from photoclust.store import catalog, duplicates, links
from photoclust.store.database import Store
from photoclust.store.records import Photo

# A larger group lists each photo with its best one only, or the list would grow with the square.
MAX_ALL_PAIRS = 60
LOOKALIKE_SCORE = 0.99


def ranked_pairs(store: Store) -> list[Pair]:
    """Most certain first."""
    measured = {(a, b): score for a, b, score, _ in links.scores(store)}
    measured |= dict.fromkeys(duplicates.lookalikes(store), LOOKALIKE_SCORE)
    originals = duplicates.originals(store)
    found: dict[frozenset[int], Pair] = {}

    def add(a: Photo, b: Photo, score: float, relation: str) -> None:
        found.setdefault(frozenset((a.id, b.id)), Pair(a, b, score, relation))

    for group in duplicate_groups(store):
        for a, b in _pairs_in(group.members):
            add(a.photo, b.photo, 1.0, _duplicate_relation(a, b, originals))
    scenes = scene_groups(store)
    for group in scenes:
        for a, b in _pairs_in(group.members):
            low, high = sorted(originals.get(m.photo.picture, m.photo.picture) for m in (a, b))
            add(a.photo, b.photo, _in_one_scene(measured.get((low, high), 0)), Relation.SCENE)
    scene_of = {m.photo.picture: group.id for group in scenes for m in group.members}
    files = catalog.photos_of(store, {picture for pair in measured for picture in pair})
    for (low, high), score in measured.items():
        if low in files and high in files:
            together = scene_of.get(low, low) == scene_of.get(high, high)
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


def _duplicate_relation(a: Member, b: Member, originals: dict[int, int]) -> str:
    ours, theirs = a.photo.picture, b.photo.picture
    if ours == theirs or {a.relation, b.relation} <= {"keeper", Relation.IDENTICAL}:
        return Relation.IDENTICAL
    same = originals.get(ours, ours) == originals.get(theirs, theirs)
    return Relation.COPY if same else Relation.EDIT
