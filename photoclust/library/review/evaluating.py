"""Measuring the library's groups, pairs and search against a known truth."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Protocol

from photoclust.errors import PhotoclustError
from photoclust.grouping.measures import Tally, average_precision, precision_recall
from photoclust.library.duplicates.groups import duplicate_groups
from photoclust.library.review.tables import LeftOut, read_pairs
from photoclust.library.scenes.groups import scene_groups
from photoclust.library.scenes.pairs import ranked_pairs
from photoclust.model import Photo, SearchResult
from photoclust.partition import Partition
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store

SEARCH_TOP = 50  # beyond the number of photos that there are to find
Groups = Mapping[Photo, Hashable]


class Search(Protocol):
    def __call__(self, image: str, *, top: int) -> SearchResult: ...


@dataclass(frozen=True, slots=True)
class Evaluation:
    pairs: Tally
    pair_ap: float
    search_map: float
    curve: list[tuple[float, float]]  # (recall, precision) down the ranked pairs
    left_out: list[LeftOut]


def evaluate(store: Store, search: Search, truth: Path, task: Task) -> Evaluation:
    label: Callable[[Photo, Photo], bool | None]
    if truth.is_dir():
        true, left_out = true_groups(store, truth), list[LeftOut]()
        tally = grouping_tally(store, true)

        def label(a: Photo, b: Photo) -> bool | None:
            return true[a] == true[b] if a in true and b in true else None
    else:
        rows, left_out = read_pairs(store, truth)
        found, joined = _found_groups(store), Partition()
        together = [found.get(r.a, r.a) == found.get(r.b, r.b) for r in rows]
        tally = Tally.of_pairs([row.same for row in rows], together)
        for row in rows:
            if row.same:
                joined.join(row.a.id, row.b.id)
        true = {photo: joined.root(photo.id) for row in rows for photo in (row.a, row.b)}
        answers = {frozenset((row.a, row.b)): row.same for row in rows}

        def label(a: Photo, b: Photo) -> bool | None:
            return answers.get(frozenset((a, b)))

    if not tally.true:
        raise PhotoclustError(f"{truth} gives no two photos of the library that belong together")
    labels = (label(pair.a, pair.b) for pair in ranked_pairs(store))
    ranked = [right for right in labels if right is not None]
    return Evaluation(
        tally,
        average_precision(ranked, tally.true),
        _search_map(search, true, task),
        precision_recall(ranked, tally.true),
        left_out,
    )


def true_groups(store: Store, folder: Path) -> Groups:
    """For each photo in the folder, the subfolder that it is in. A loose photo is alone."""
    prefix = os.path.join(os.path.realpath(folder), "")
    groups = {
        photo: photo.path.removeprefix(prefix).split(os.sep)[0]
        for photo in catalog.photos(store)
        if photo.path.startswith(prefix)
    }
    if not groups:
        raise PhotoclustError(f"No photo in {folder} is in the library; scan the folder first")
    return groups


def grouping_tally(store: Store, true: Groups) -> Tally:
    found = _found_groups(store)
    return Tally.of_groups(list(true.values()), [found.get(photo, photo) for photo in true])


def _found_groups(store: Store) -> Groups:
    groups = [*duplicate_groups(store), *scene_groups(store)]
    return {member.photo: number for number, group in enumerate(groups) for member in group.members}


def _search_map(search: Search, true: Groups, task: Task) -> float:
    """The first photo of each group is a query. Hits that the truth does not cover are ignored."""
    members = defaultdict(list)
    for photo in sorted(true, key=lambda photo: photo.path):
        members[true[photo]].append(photo)
    groups = [group for group in members.values() if len(group) > 1]
    task.begin("Searching", len(groups))
    precisions = []
    for query, *wanted in groups:
        hits = [hit.photo for hit in search(query.path, top=SEARCH_TOP + len(wanted)).hits]
        ranked = [true[photo] == true[query] for photo in hits if photo in true and photo != query]
        precisions.append(average_precision(ranked, len(wanted)))
        task.advance()
    return fmean(precisions)
