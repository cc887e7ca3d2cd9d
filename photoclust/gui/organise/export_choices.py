"""What can be exported from the page in view."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from photoclust.gui import wording
from photoclust.gui.grid.view import Flag, PhotoGrid
from photoclust.gui.organise.cull_page import CullPage
from photoclust.gui.pages.base import Page
from photoclust.gui.pages.grid_page import GridPage
from photoclust.library.organise.parcels import Parcel
from photoclust.model import Photo


class Source(NamedTuple):
    text: str
    parcel: Callable[[], Parcel]  # work for another thread


def page_sources(page: Page) -> list[Source]:
    if isinstance(page, CullPage):
        dropped = page.burst.flagged(Flag.REJECT)
        kept = [frame for frame in page.frames if frame not in dropped]
        parcel = partial(Parcel.of_photos, "Kept frames", [f for one in kept for f in one.files])
        return [Source(wording.count(len(kept), "kept frame"), parcel)]
    if not isinstance(page, GridPage) or not page.grid.contents:
        return []
    contents, groups = page.grid.contents, page.grid.contents.groups
    if not groups:
        photos = contents.read_photos()
        which = "shown" if len(photos) == len(contents) else "read so far"
        text = f"All {wording.tally(photos)} {which}"
        return [Source(text, partial(Parcel.of_photos, page.title, photos))] if photos else []
    noun = getattr(page, "noun", "group")
    text = f"All {wording.count(len(groups), noun)} shown"
    sources = [Source(text, partial(Parcel.of_groups, page.title, groups))]
    selected = np.flatnonzero(page.grid.picks.selected)
    touched = np.unique(contents.starts.searchsorted(selected, "right") - 1).tolist()
    if 0 < len(touched) < len(groups):
        parcel = partial(Parcel.of_groups, page.title, [groups[section] for section in touched])
        sources.append(Source(wording.count(len(touched), f"selected {noun}"), parcel))
    return sources


def hit_sources(grid: PhotoGrid) -> list[Source]:
    hits = grid.contents.details
    matches = [hit for hit in hits if hit.verified]
    sources = []
    if matches:
        text = wording.count(len(matches), "match", "matches")
        sources.append(Source(text, partial(Parcel.of_hits, matches)))
    if len(hits) > len(matches):
        text = f"All {wording.count(len(hits), 'photo')}, with the possibly similar"
        sources.append(Source(text, partial(Parcel.of_hits, hits)))
    return sources


def selected_photos(photos: list[Photo]) -> list[Source]:
    text = wording.count(len(photos), "selected photo")
    return [Source(text, partial(Parcel.of_photos, "Selection", photos))] if photos else []
