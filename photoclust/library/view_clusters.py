"""View clusters of pictures, for mapping their features onto one reference."""

from photoclust.grouping.places import NOWHERE, find_views
from photoclust.library.geography import Geography
from photoclust.store.database import Store


def view_clusters(store: Store) -> list[list[int]]:
    """Disjoint lists of two pictures or more, largest first, each with its reference first.

    Each other picture has a stored link to the reference. Photos in no place count as one place.
    """
    geography = Geography(store)
    graph, scenery = geography.picture_graph, geography.scenery
    places = {
        picture: geography.of_exposure.get(scenery.exposures.of(picture), NOWHERE)
        for picture in graph.ids.tolist()
    }
    return find_views(graph, places, scenery.stored)
