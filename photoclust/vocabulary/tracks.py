"""Feature tracks: sets of features, in several pictures, that show one physical patch."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from photoclust.features.local import Features
from photoclust.matching.correspondences import correspond
from photoclust.matching.homography import project_frames
from photoclust.matching.ransac import TOLERANCE, Match, fit_matches
from photoclust.partition import components
from photoclust.vocabulary.kmeans import squared_lengths

OFFSETS = 3  # K of the circulant graph: a picture is matched with 2K others
MIN_SUPPORT = 12  # chance matches stay well below it, and would teach false synonyms
MAX_SHAPE_DISTANCE = 0.4  # Frobenius, between two frames, against their size
MAX_DESCRIPTOR_DISTANCE = 0.6  # squared, against that between unrelated features
MAX_A_PICTURE = 2  # features of a track; a longer one has crept across a texture


class Tracks(NamedTuple):
    labels: np.ndarray  # (n,): the track of each feature that is in one
    descriptors: np.ndarray  # (n, dimensions)


def circulant(count: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Pairs that connect `count` items closely, and grow in number only as the items do."""
    if count - 1 <= 2 * OFFSETS:
        return list(combinations(range(count), 2))
    further = rng.choice(np.arange(2, (count - 1) // 2 + 1), OFFSETS - 1, replace=False)
    return [(i, (i + offset) % count) for offset in (1, *further.tolist()) for i in range(count)]


def tree_of(hits: Mapping[int, Sequence[int]], root: int) -> dict[int, list[int]]:
    """Breadth first, each picture's children: those of its hits that were not met before."""
    children: dict[int, list[int]] = {}
    met, queue = {root}, [root]
    for picture in queue:
        children[picture] = [hit for hit in hits.get(picture, ()) if hit not in met]
        met.update(children[picture])
        queue += children[picture]
    return children


def subtrees(hits: Mapping[int, Sequence[int]], root: int) -> Iterator[list[int]]:
    """The pictures of each subtree of height 2."""
    children = tree_of(hits, root)
    for picture, own in children.items():
        grandchildren = [below for child in own for below in children[child]]
        if grandchildren or picture == root:
            yield [picture, *own, *grandchildren]


def pair_tracks(pictures: Sequence[Features], hits: Mapping[int, Sequence[int]]) -> Tracks:
    """Connected verified matches in a cluster. `hits` are by place in `pictures`."""
    rng = np.random.default_rng(0)
    pairs = {
        tuple(sorted((tree[i], tree[j])))
        for tree in subtrees(hits, 0)
        for i, j in circulant(len(tree), rng)
    }
    firsts = np.cumsum([0, *map(len, pictures)])
    # A fifth column, which matching carries along, numbers the features of the whole cluster.
    numbered = [
        replace(each, frames=np.column_stack([each.frames, np.arange(*span, dtype=np.float32)]))
        for each, *span in zip(pictures, firsts[:-1], firsts[1:], strict=True)
    ]
    matches = filter(None, (_match(numbered[a], numbered[b]) for a, b in sorted(pairs)))
    ends = [np.column_stack([match.a[:, 4], match.b[:, 4]]) for match in matches]
    a, b = np.concatenate([np.empty((0, 2)), *ends]).astype(np.intp).T
    return _tracks(a, b, np.concatenate([each.descriptors for each in pictures]), len(pictures))


def view_tracks(pictures: Sequence[Features]) -> Tracks:
    """Features that coincide once every picture is mapped onto the first, the reference."""
    placed = [pictures[0], *filter(None, (_onto(each, pictures[0]) for each in pictures[1:]))]
    frames = np.concatenate([each.frames for each in placed])
    descriptors = np.concatenate([each.descriptors for each in placed])
    owners = np.repeat(np.arange(len(placed)), [len(each) for each in placed])
    a, b = KDTree(frames[:, :2]).query_pairs(TOLERANCE, output_type="ndarray").T
    # A similarity's 2×2 matrix is a complex number, and Frobenius distance their difference.
    shapes = frames[:, 2] * np.exp(1j * frames[:, 3])
    alike = np.abs(shapes[a] - shapes[b]) <= MAX_SHAPE_DISTANCE * np.sqrt(
        frames[a, 2] * frames[b, 2]
    )
    a, b = (end[alike & (owners[a] != owners[b])] for end in (a, b))
    if len(a):
        unrelated = 2 * descriptors.var(axis=0).sum()
        distances = squared_lengths(descriptors[a].astype(np.float32) - descriptors[b])
        a, b = (end[distances <= MAX_DESCRIPTOR_DISTANCE * unrelated] for end in (a, b))
    return _tracks(a, b, descriptors, len(placed))


def _match(a: Features, b: Features) -> Match | None:
    match = fit_matches(*correspond(a, b))
    return match if match and match.support >= MIN_SUPPORT else None


def _onto(features: Features, reference: Features) -> Features | None:
    """Those on the matched side of the horizon, in the reference's coordinates."""
    if (match := _match(features, reference)) is None:
        return None
    depths, matched = (
        f[:, :2] @ match.homography[2, :2] + match.homography[2, 2]
        for f in (features.frames, match.a)
    )
    ahead = features[depths * matched.mean() > 0]
    return replace(ahead, frames=project_frames(match.homography, ahead.frames))


def _tracks(a: np.ndarray, b: np.ndarray, descriptors: np.ndarray, pictures: int) -> Tracks:
    labels = components(len(descriptors), np.column_stack([a, b]))
    lengths = np.bincount(labels)[labels]
    tracked = (lengths > 1) & (lengths <= MAX_A_PICTURE * pictures)
    return Tracks(np.unique(labels[tracked], return_inverse=True)[1], descriptors[tracked])
