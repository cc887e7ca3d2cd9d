"""Scenes: other exposures of one subject, each with its duplicates."""

from photoclust.library.results import Group, Member
from photoclust.matching.relations import CERTAIN
from photoclust.store import catalog, duplicates, links, scenes
from photoclust.store.database import Store

LOOKALIKE_INLIERS = 200  # the weight given to frames that are nearly the same picture


def regroup_scenes(store: Store) -> None:
    """From the stored links and duplicate groups. A duplicate group is one node of the graph."""
    evidence = [(a, b, inliers) for a, b, _, inliers in links.scores(store, CERTAIN)]
    evidence += [(a, b, LOOKALIKE_INLIERS) for a, b in duplicates.lookalikes(store)]
    if not evidence:
        scenes.save(store, [], {})
        return
    from photoclust.grouping.scenes import edge_weight, find_scenes

    versions = duplicate_pictures(store)
    exposure = {picture: best for best, own in versions.items() for picture in own}
    edges = [(exposure.get(a, a), exposure.get(b, b), edge_weight(n)) for a, b, n in evidence]
    found = find_scenes(edges, scenes.clusterings(store))
    groups = [[p for best in group for p in versions.get(best, [best])] for group in found.groups]
    scenes.save(store, groups, found.clusterings)


def duplicate_pictures(store: Store) -> dict[int, list[int]]:
    """Each duplicate group's pictures, best first, by the best."""
    groups: dict[int, dict[int, None]] = {}
    for row in duplicates.members(store):
        groups.setdefault(row.group, {})[row.picture] = None
    return {next(iter(pictures)): list(pictures) for pictures in groups.values()}


def scene_groups(store: Store) -> list[Group]:
    """Largest first, less the files that have gone since they were grouped."""
    stored = scenes.members(store)
    files = catalog.photos_of(store, (picture for scene in stored for picture in scene))
    places = {row.file: place for place, row in enumerate(duplicates.members(store))}
    groups = []
    for scene in stored:
        own = [sorted(files[p], key=lambda f: places.get(f.id, 0)) for p in scene if p in files]
        if len(own) > 1:
            members = tuple(Member(photo, "scene") for photos in own for photo in photos)
            groups.append(Group(members[0].photo.picture, members))
    return sorted(groups, key=lambda group: (-len(group.members), group.id))
