"""The library's photos together with the files that a scan has found and not yet read."""

from dataclasses import replace

import numpy as np

from photoclust.gui.catalog import MOMENT, Catalog, Feed, Photos
from photoclust.gui.scanning import Scanner


def with_waiting(catalog: Catalog, scanner: Scanner) -> Feed[Photos]:
    def read(old: Photos) -> Photos:
        known, found = catalog.photos.value, scanner.found
        if not found:
            return known
        settled = {each.path for files in (known.items, catalog.skipped.value) for each in files}
        if not (waiting := [photo for photo in found if photo.path not in settled]):
            return known
        moments = np.fromiter((photo.date for photo in waiting), MOMENT, len(waiting))
        return replace(
            known,
            items=known.items + waiting,
            moments=np.concatenate([known.moments, moments]),
            videos=known.videos + sum(photo.kind == "video" for photo in waiting),
        )

    feed = catalog.feed(read, catalog.photos.value)

    def follow() -> None:
        if not scanner.found:  # it need not wait for the feeds in between
            feed.deliver(catalog.photos.value)

    catalog.photos.changed.connect(follow)
    return feed
