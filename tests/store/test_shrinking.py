import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from photoclust.model import Flag
from photoclust.store import migrating, milestones
from tests import samples


def test_no_write_fails_while_the_cache_is_rewritten(library, folder, monkeypatch):
    samples.save(samples.painting(0), folder / "a.jpg")
    library.scan(folder, quick=True)
    store, photos = library._store, library.photos()
    monkeypatch.setattr(migrating, "BUSY_SECONDS", 0.05)  # for the new threads' connections
    with ThreadPoolExecutor(2) as others:
        with store.rewriting_cache(), closing(sqlite3.connect(store.cache_path)) as vacuum:
            vacuum.execute("BEGIN IMMEDIATE")
            later = others.submit(milestones.reach, store, "later")
            assert not wait([later], 0.5).done
            others.submit(library.flags.set, photos, Flag.FAVOURITE).result()
            others.submit(library.albums.create, "Trip", photos).result()
        later.result()
    assert library.flags.all() == {photos[0].id: Flag.FAVOURITE}
    assert [album.files for album in library.albums.all()] == [{photos[0].id}]
    assert "later" in milestones.reached(store)
