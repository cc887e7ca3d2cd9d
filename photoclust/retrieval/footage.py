"""Which videos are worth comparing, going by the tiny frames that were sampled from each."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial import KDTree

from photoclust.files.facts import FRAME_SIDE, Footage

NEIGHBOURS = 6  # of each frame
PARTNERS = 4  # that one video proposes; the others reach it through these
NEAR = 12  # grey levels between two frames, root mean square
_BLANK = 4  # frames with less contrast are found in any video
_SKETCH_SIDE = 3
_LOOSENESS = 2  # a neighbour may be three times as far as the true one, and copies are far nearer
_LEAF = 32
_BATCH = 20_000


def frames_of(frames: bytes) -> np.ndarray:
    """`Footage.frames` as uint8, samples × side × side × 3."""
    return np.frombuffer(frames, np.uint8).reshape(-1, FRAME_SIDE, FRAME_SIDE, 3)


def nearest_samples(first: Footage, second: Footage) -> list[tuple[int, int]]:
    """For each sample of the second that is not blank, the first's nearest. The closest first."""
    ours, theirs = frames_of(first.frames), frames_of(second.frames)
    distances = _distances(ours[:, None], theirs[None])
    columns = [
        c for c in np.argsort(distances.min(axis=0)).tolist() if _has_contrast(_grey(theirs[c]))
    ]
    return [(int(distances[:, column].argmin()), column) for column in columns]


def alike_videos(videos: Sequence[np.ndarray], asking: np.ndarray) -> Iterator[tuple[int, int]]:
    """Pairs of one that is `asking` and another with a frame like its own, by their positions.

    Each of `videos` is as `frames_of` gives it, and `asking` is a mask.
    """
    frames = np.concatenate(videos)
    owners = np.repeat(np.arange(len(videos)), [len(own) for own in videos])
    batches = np.array_split(frames, len(frames) // _BATCH + 1)
    usable = np.flatnonzero(np.concatenate([_has_contrast(_grey(batch)) for batch in batches]))
    if len(usable) < 2:
        return
    sketches = np.concatenate([_sketches(batch) for batch in batches])[usable]
    # In the tree's order, one frame's search finds in the processor's cache what the last one read.
    order = KDTree(sketches, _LEAF, balanced_tree=False).indices
    usable, sketches = usable[order], sketches[order]
    tree, found = KDTree(sketches, _LEAF, balanced_tree=False), []
    asked = np.flatnonzero(asking[owners[usable]])
    # A video's own frames are often each other's nearest.
    count = min(len(usable), NEIGHBOURS + max(map(len, videos)))
    reach = NEAR * np.sqrt(sketches.shape[1])
    for batch in np.array_split(asked, len(asked) * count // _BATCH + 1):
        _, nearest = tree.query(sketches[batch], count, _LOOSENESS, distance_upper_bound=reach)
        rows, columns = np.nonzero(nearest < len(usable))
        ours, theirs = usable[batch[rows]], usable[nearest[rows, columns]]
        ours, theirs = (ends[owners[ours] != owners[theirs]] for ends in (ours, theirs))
        distances = _distances(frames[ours], frames[theirs])
        found.append(np.column_stack([distances, owners[ours], owners[theirs]])[distances <= NEAR])
    partners: dict[int, set[int]] = {}
    table = np.concatenate(found)
    for video, other in table[np.lexsort(table.T[::-1]), 1:].astype(int).tolist():
        if len(own := partners.setdefault(video, set())) < PARTNERS and other not in own:
            own.add(other)
            yield video, other


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    gaps = np.subtract(first, second, dtype=np.float32)
    return np.sqrt(np.einsum("...yxc,...yxc->...", gaps, gaps) / (3 * FRAME_SIDE**2))


def _grey(frames: np.ndarray) -> np.ndarray:
    return (frames[..., 0] + frames[..., 1].astype(np.float32) + frames[..., 2]) / 3


def _has_contrast(grey: np.ndarray) -> np.ndarray:
    return grey.std(axis=(-2, -1)) >= _BLANK


def _sketches(frames: np.ndarray) -> np.ndarray:
    """A frame's coarsest waves of brightness, and its mean colour: few enough for a tree."""
    places = (np.arange(FRAME_SIDE) + 0.5) / FRAME_SIDE
    waves = np.cos(np.pi * np.outer(np.arange(_SKETCH_SIDE), places)).astype(np.float32)
    waves /= np.linalg.norm(waves, axis=1, keepdims=True)
    grey, colour = _grey(frames), np.einsum("nyxc->nc", frames, dtype=np.float32) / FRAME_SIDE**2
    coarse = (waves @ grey @ waves.T).reshape(len(frames), -1) * _SKETCH_SIDE / FRAME_SIDE
    return np.column_stack([coarse, np.diff(colour, axis=1)])
