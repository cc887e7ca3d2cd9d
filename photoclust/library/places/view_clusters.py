"""View clusters of pictures, for mapping their features onto one reference."""

from photoclust.grouping.places import NOWHERE, find_views
from photoclust.library.places.geography import Geography
from photoclust.store.database import Store


def view_clusters(store: Store) -> list[list[int]]:
    """Disjoint lists of two pictures or more, largest first, each with its reference first.

    Each other picture has a stored link to the reference. Photos in no place count as one place.
    """
    geography = Geography(store)
    graph, scene_state = geography.picture_graph, geography.scene_state
    places = {
        picture: geography.of_exposure.get(scene_state.exposures.of(picture), NOWHERE)
        for picture in graph.ids.tolist()
    }
    return find_views(graph, places, scene_state.stored)
