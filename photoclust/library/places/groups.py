"""Places: the photos taken around one spot, view by view."""

from collections import defaultdict

from photoclust.grouping.globe import to_positions
from photoclust.grouping.places import find_views
from photoclust.library.places.geography import Geography
from photoclust.library.places.towns import place_names
from photoclust.model import Group, Member, Photo, Place
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store

INFERRED = "It has no GPS tag, but shows the same scene as a photo taken here."
TYPICAL = "Every other photo of this view matches this one."


def place_groups(store: Store) -> list[Group]:
    """Each is a `Place`, of one photo or more. Largest first."""

    geography = Geography(store)
    if not geography.tagged:
        return []
    homes = geography.of_exposure
    views = defaultdict(list)
    for view in find_views(geography.exposure_graph, homes, geography.scene_state.verdicts):
        if view[0] in homes:
            views[homes[view[0]]].append(view)
    names, positions = place_names(geography.middles), to_positions(geography.middles).tolist()
    places: list[Group] = []
    for place, files in _files(store, geography).items():
        members, sizes = _by_view(files, views[place], geography)
        latitude, longitude = (round(degrees, 6) for degrees in positions[place])
        places.append(
            Place(
                members[0].photo.picture,
                members,
                name=names[place],
                latitude=latitude,
                longitude=longitude,
                views=sizes,
            )
        )
    return sorted(places, key=lambda place: (-len(place.members), place.name, place.id))


def _files(store: Store, geography: Geography) -> dict[int, dict[int, list[Photo]]]:
    """By place and exposure, the best first. A file's own tag outweighs its duplicates' tags."""
    exposures, homes = geography.scene_state.exposures, geography.of_exposure
    photos = catalog.photos_of(store, (p for best in homes for p in exposures.pictures(best)))
    ranks = {row.file: rank for rank, row in enumerate(duplicates.members(store))}
    found: dict[int, dict[int, list[Photo]]] = defaultdict(dict)
    for best, home in homes.items():
        files = [photo for picture in exposures.pictures(best) for photo in photos.get(picture, ())]
        for photo in sorted(files, key=lambda photo: ranks.get(photo.id, 0)):
            found[geography.of_file.get(photo.id, home)].setdefault(best, []).append(photo)
    return found


def _by_view(
    files: dict[int, list[Photo]], views: list[list[int]], geography: Geography
) -> tuple[tuple[Member, ...], tuple[int, ...]]:
    """One place's members, and the sizes of its views. A shot in no view is a view of its own."""
    # A scan may have taken files away since the links were read.
    runs = [run for view in views if (run := [files.pop(e) for e in view if e in files])]
    runs += [[own] for own in sorted(files.values(), key=lambda own: own[0].taken or "")]
    runs.sort(key=lambda run: -sum(map(len, run)))
    members: list[Member] = []
    for run in runs:
        for photo in (photo for own in run for photo in own):
            leads = len(run) > 1 and photo is run[0][0]
            if photo.id not in geography.of_file:
                members.append(Member(photo, "inferred", "Inferred", INFERRED))
            elif leads:
                members.append(Member(photo, "tagged", "Most typical", TYPICAL))
            else:
                members.append(Member(photo, "tagged"))
    return tuple(members), tuple(sum(map(len, run)) for run in runs)
