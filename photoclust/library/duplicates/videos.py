"""The videos' part in duplicate groups, from what the scan has stored."""

from collections.abc import Callable, Collection, Mapping

from photoclust.grouping import keepers
from photoclust.grouping.keepers import Edit
from photoclust.library.duplicates.scanned_files import richness, scanned_files
from photoclust.matching.copies.findings import PicturePair, pair_of
from photoclust.partition import Partition
from photoclust.store import videos
from photoclust.store.database import Store


def video_relations(
    store: Store,
    originals: Mapping[int, int],
    different: Collection[PicturePair],
    counts: Callable[[int, int], bool] = lambda a, b: True,
) -> tuple[dict[int, int], list[Edit]]:
    """Each probable copy's likely original, and the edits among the rest.

    `originals` are those of the proved copies. Only the pairs that `counts` takes are followed.
    """
    related = {
        (originals.get(a, a), originals.get(b, b)): change
        for (a, b), change in videos.related(store).items()
        if counts(a, b)
    }
    files = scanned_files(store, {end for pair in related for end in pair})
    related = {pair: change for pair, change in related.items() if files.keys() >= set(pair)}
    recoded = Partition()
    for a, b in different:
        recoded.set_apart(a, b)
    for (a, b), change in related.items():
        if not change:
            recoded.join(a, b)

    def standing(picture: int) -> tuple[object, ...]:
        photo, facts, _ = files[picture][0]
        detail = -keepers.area(facts), not facts.camera, richness(facts), -photo.size
        return photo.damaged, *detail, photo.path

    best = {p: own[0] for own in recoded.sets(sorted(files, key=standing)) for p in own}
    edits = [
        Edit(best[a], best[b], change, 0)
        for (a, b), change in related.items()
        if best[a] != best[b] and change and pair_of(a, b) not in different
    ]
    return {picture: source for picture, source in best.items() if picture != source}, edits
