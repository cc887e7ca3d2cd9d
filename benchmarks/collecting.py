"""Time flags, albums, finding, Delete, sidecars and exclusions, and the window's stalls meanwhile.

The library is that of `catalogs.py`.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import catalogs
from benchmarks.catalogs import ALBUMS, Unscanned
from benchmarks.timing import cpu_seconds
from benchmarks.window_scale import FRAME_MS, scroll
from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.collecting.album_commands import AlbumCommands
from photoclust.gui.collecting.delete_dialog import DeleteDialog
from photoclust.gui.collecting.deleting import Deleter
from photoclust.gui.collecting.flagging import Flagger
from photoclust.gui.pages.albums import AlbumsPage
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.albums.takeout import take_in_albums
from photoclust.library.api import Library
from photoclust.model import Flag
from photoclust.store.catalog_updates import CatalogUpdate, OtherFile, save
from photoclust.store.database import Store

SOME = 1000


def time_library(library: Library) -> None:
    listing = cpu_seconds(library.items)
    print(f"{'listing every item':44}{listing:7.3f} s")

    def timed(name: str, work: Callable[[], object]) -> None:
        seconds = cpu_seconds(work)
        print(f"{name:44}{seconds:7.3f} s, {seconds / listing:.2f} times that", flush=True)

    items, albums, flags = library.items(), library.albums, library.flags
    some = items[:SOME]
    timed("flagging all", lambda: flags.set(items, Flag.FAVOURITE))
    timed("reading that many flags", flags.all)
    timed("flagging one", lambda: flags.set(items[:1], Flag.REJECT))
    flags.set(items, None)
    timed(f"reading {ALBUMS} albums", albums.all)
    timed("an album of all", lambda: albums.create("All", items))
    albums.delete(albums.named("All"))
    timed("indexing words, the first time", lambda: library.word_index(items))
    timed("indexing words again", lambda: library.word_index(items))
    index = library.word_index(items)
    for text in "img", "dejeuner july 2014", "germany trip 7":
        timed(f"finding {text}: {len(index.find(text)):,}", partial(index.find, text))
    timed("planning to delete one", lambda: library.cleanup.plan_deletion(some[:1]))
    timed("planning to delete all", lambda: library.cleanup.plan_deletion(items))
    plan = library.cleanup.plan_deletion(some)
    timed(f"deleting {len(some):,}", lambda: library.cleanup.apply(plan, rescan=False))
    timed("undoing that", lambda: library.cleanup.undo(rescan=False))
    timed("listing the sidecars that are due, for all", library.sidecars.due)
    every = albums.all()
    for album in every[2:]:
        albums.delete(album)
    timed(f"writing {len(library.sidecars.due()):,} sidecars", library.sidecars.write)
    for album in every[:2]:
        albums.delete(album)
    library.sidecars.write()
    library.scan(quick=True)  # reads the files that were put back
    timed("excluding a pattern, with regrouping", lambda: library.exclude(patterns=["*.gif"]))
    timed("a rescan with it", lambda: library.scan(quick=True))
    library.include(patterns=["*.gif"])
    timed("a rescan without", lambda: library.scan(quick=True))
    with closing(Store(library.path)) as store:
        folders = {Path(photo.path).parent for photo in items}
        descriptions = [folder / "metadata.json" for folder in folders]
        for path in descriptions:
            path.write_text(json.dumps({"title": path.parent.name}))
        with store.writing():
            others = [OtherFile(os.fsencode(path), "other", "") for path in descriptions]
            save(store, CatalogUpdate(others=others))
            for time_of in "first", "next":
                name = f"{len(folders):,} Takeout albums, the {time_of} time"
                timed(name, lambda: take_in_albums(store))
        for path in descriptions:
            path.unlink()


def time_window(library: Library) -> None:
    window = open_window(library)
    window.resize(1280, 720)
    workspace, photos = window.workspace, window.sidebar.pages[0]
    catalog, flagger = workspace.catalog, workspace.findChild(Flagger)
    run_until(lambda: catalog.skipped.loaded and catalog.settled)
    window.go_to(photos)
    wheel = QTimer(interval=FRAME_MS)
    wheel.timeout.connect(partial(scroll, window))
    wheel.start()

    def report(
        what: str, act: Callable[[], object], done: Callable[[], object] = lambda: 1
    ) -> None:
        """The main thread's own work is the least that a stall can be. The whole process's is the
        most on an idle machine, since workers do not hold the interpreter all the time."""
        clocks = time.thread_time, time.process_time, time.perf_counter
        turns = [[clock() for clock in clocks]]

        def turn() -> bool:
            turns.append([clock() for clock in clocks])
            return len(turns) > 20 and bool(done()) and window.page.settled and catalog.settled

        act()
        run_until(turn)
        stalls = "".join(f"{1000 * gap:9.0f} ms" for gap in np.diff(turns, axis=0).max(axis=0))
        print(f"{what:32}{turns[-1][1] - turns[0][1]:8.2f} s{stalls}", flush=True)

    print(f"{'longest stall by:':32}{'(all CPU)':>10}{'main':>12}{'process':>12}{'clock':>12}")
    report("showing all photos", lambda: None)
    report("scrolling alone", lambda: None)
    report("the first search", lambda: photos.name_field.setText("july 2014"))
    report("the next search", lambda: photos.name_field.setText("dejeuner"))
    report("clearing it", photos.name_field.clear)
    report("a step of the scrubber", lambda: photos.scrubber.step(1, years=True))
    photos.grid.select_all()
    commands = {action.iconText(): action for action in workspace.commands.menus["Photo"].actions()}
    for kind in Flag.REJECT, None:
        depth = flagger.editor.depth
        act = commands["Reject" if kind else "Unflag"].trigger
        report(f"flagging all: {kind}", act, lambda depth=depth: flagger.editor.depth > depth)
        if kind:
            one = partial(flagger.set, catalog.photos.value.items[:1], Flag.FAVOURITE)
            report(
                "flagging one among them", one, lambda depth=depth: flagger.editor.depth > depth + 1
            )
    albums, count = window.findChild(AlbumCommands), len(catalog.albums.value)
    add = partial(albums.add, workspace.selection.photos, "Everything")
    report("an album of all", add, lambda: len(catalog.albums.value) > count)
    report("undoing that", flagger.editor.undo, lambda: len(catalog.albums.value) == count)
    ask = partial(window.findChild(Deleter).ask, catalog.photos.value.items)
    report("asking to delete all", ask, lambda: window.findChild(DeleteDialog))
    report("declining", window.findChild(DeleteDialog).reject)
    report(f"{count} albums' covers", lambda: window.go_to(window.find_page(AlbumsPage)))
    report("opening an album", lambda: window.go_to(catalog.albums.value[0].id))
    folders = catalog.tree.value.children[catalog.tree.value.roots[0]]
    report(f"unfolding {len(folders):,} folders", lambda: window.go_to(folders[0]))
    report("opening another folder", lambda: window.go_to(folders[-1]))
    wheel.stop()
    window.close()
    workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    catalogs.add_options(parser)
    parser.add_argument("--only", choices=["library", "window"])
    options = parser.parse_args()
    QApplication([])
    with catalogs.home_for(options) as home:
        os.environ["XDG_DATA_HOME"] = str(home)  # a trash of its own, on Linux
        if options.only != "library":
            with (
                catalogs.copy_of(home) as copy,
                Unscanned(copy.path) as library,
                smooth_interpreter(),
            ):
                time_window(library)
        if options.only != "window":
            with catalogs.copy_of(home) as library:
                time_library(library)


if __name__ == "__main__":
    main()
