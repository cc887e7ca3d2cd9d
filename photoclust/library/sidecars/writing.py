"""Bringing one photo's sidecar up to date. What other programs put in it stays."""

import json
import os
from pathlib import Path

from photoclust.files import xmp_writing
from photoclust.files.accounts import Account
from photoclust.files.content import read_photo
from photoclust.files.sidecars import read_xmp_sidecar
from photoclust.files.statements import Extra, Said
from photoclust.files.xmp import read_fields
from photoclust.library.sidecars.fields import Made, beyond, values_for
from photoclust.model import Photo
from photoclust.store import catalog, written_sidecars
from photoclust.store.database import Store
from photoclust.store.written_sidecars import Written


def sidecar_of(photo: Photo) -> str:
    """The name that both programs use unless told otherwise."""
    return photo.path + ".xmp"


def write(store: Store, photo: Photo, made: Made) -> None:
    """Raises `OSError`, or `ValueError` for a sidecar that cannot be changed safely."""
    path, earlier = sidecar_of(photo), written_sidecars.of(store, photo.id)
    os.lstat(photo.path)  # a sidecar must not be left where its photo no longer is
    if os.path.lexists(path) and (os.path.islink(path) or not os.path.isfile(path)):
        raise ValueError("it is a link, or no file")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise ValueError("it is read-only")
    now = Path(path).read_bytes() if os.path.exists(path) else None
    if now and Extra.UNREAD in Account.of(read_xmp_sidecar(now)).extras:
        raise ValueError("it is not XMP that can be read")
    base = _taken_back(now, earlier) if now and earlier else now
    others = [read_xmp_sidecar(base or b""), *_inside(store, photo)]
    added, replaced = beyond(base, values_for(made, others))
    content = xmp_writing.amended(base, added) if added else base
    # Noted first, so that a crash cannot lose the values that were replaced.
    record = Written("", added, replaced, created=base is None)
    written_sidecars.save(store, photo.id, record)
    try:
        if content is None and now is not None:
            os.remove(path)
        elif content is not None and content != now:
            xmp_writing.write_sidecar(path, content)
    except OSError:
        written_sidecars.save(store, photo.id, earlier)
        raise
    done = record._replace(said=json.dumps(made)) if any(made) else None
    written_sidecars.save(store, photo.id, done)


def _taken_back(sidecar: bytes, written: Written) -> bytes | None:
    """None if it was ours alone."""
    rest = xmp_writing.without(sidecar, written.added)
    left = dict(read_fields(rest))
    if restored := {name: text for name, text in written.replaced.items() if name not in left}:
        return xmp_writing.amended(rest, restored)
    return rest if left or not written.created else None


def _inside(store: Store, photo: Photo) -> list[Said]:
    """The file is read only if the scan saw something in it that matters here."""
    if (
        photo.kind == "video"
        or not {Extra.KEYWORDS, Extra.RATING} & catalog.facts(store, photo).extras
    ):
        return []
    from photoclust.files.reading import read_said

    return [read_said(read_photo(photo.path))]
