"""A second look, at full size, at edits that previews cannot put in order."""

from photoclust.library.duplicates.comparing import Comparer
from photoclust.library.duplicates.scanned_files import ScannedFile, provable
from photoclust.matching.copies.findings import Check, Finding, PicturePair
from photoclust.matching.relations import Change
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import duplicates, links
from photoclust.store.database import Store

# After these, either picture could be the original, and every pixel still has a counterpart.
_TWO_WAY = Change.MIRRORED | Change.TURNED | Change.FILTERED | Change.MARKED
PER_PICTURE = 3  # keeps a long series linear


def check_edits(store: Store, task: Task, workers: Workers) -> None:
    """Store which came first, or that the two are frames of a series after all."""
    near = duplicates.near_copies(store)
    copies = duplicates.copies(store).keys() | duplicates.unproved(near).keys()
    in_series = {
        p
        for pair, comparison in near.items()
        if comparison.finding == Finding.LOOKALIKE
        for p in pair
    }
    pairs = [
        (link.a, link.b)
        for link in sorted(links.edits(store), key=lambda link: (-link.inliers, link.a, link.b))
        if link.change in _TWO_WAY
        and (link.a, link.b) not in near
        and not (link.a in copies or link.b in copies)
        and not (link.a in in_series and link.b in in_series)
    ]
    comparer = Comparer(store, task, workers, Check.EDIT, {p for pair in pairs for p in pair})
    comparer.compare(_of_one_size(pairs, comparer.best))


def _of_one_size(pairs: list[PicturePair], best: dict[int, ScannedFile]) -> list[PicturePair]:
    sizes = {
        picture: sorted((file.photo.width, file.photo.height))
        for picture, file in best.items()
        if provable(file.photo)
    }
    asked: list[PicturePair] = []
    counts = dict.fromkeys(sizes, 0)
    for a, b in pairs:
        if a in sizes and sizes[a] == sizes.get(b) and min(counts[a], counts[b]) < PER_PICTURE:
            asked.append((a, b))
            counts[a] += 1
            counts[b] += 1
    return asked
