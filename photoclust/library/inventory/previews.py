"""Stored previews as arrays."""

import numpy as np

from photoclust.errors import Unreadable
from photoclust.files.decoding import decode_preview
from photoclust.store import catalog
from photoclust.store.database import DamagedCache, Store


def preview(store: Store, picture: int, *, grey: bool = False) -> np.ndarray:
    """A picture that has just left the library is blank, and so matches nothing."""
    if not (jpeg := catalog.preview(store, picture)):
        return np.zeros((1, 1) if grey else (1, 1, 3), np.uint8)
    try:
        return decode_preview(jpeg, grey=grey)
    except Unreadable as error:
        raise DamagedCache("preview", picture) from error
