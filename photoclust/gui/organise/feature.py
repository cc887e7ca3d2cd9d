"""The commands and buttons for repeated folders, culling and exporting."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction

from photoclust.gui.cleanup.feature import confirm_removals
from photoclust.gui.collecting.deleting import Deleter
from photoclust.gui.collecting.flagging import Flagger
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.organise.cull_page import SHORTCUTS, CullPage
from photoclust.gui.organise.cull_round import Round
from photoclust.gui.organise.export_choices import hit_sources, page_sources, selected_photos
from photoclust.gui.organise.export_dialog import ExportDialog
from photoclust.gui.organise.repeats_page import RepeatsPage
from photoclust.gui.pages.arranging import began
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.pages.groups import ScenesPage
from photoclust.gui.search.results import Results
from photoclust.gui.widgets.buttons import action_button, push_button
from photoclust.gui.window import MainWindow
from photoclust.library.organise.bursts import Frame
from photoclust.model import Photo


def add_to(window: MainWindow) -> None:
    window.find_page(RepeatsPage).removal_requested.connect(
        partial(confirm_removals, window.workspace)
    )
    _add_culling(window)
    _add_exporting(window)


def _add_culling(window: MainWindow) -> None:
    workspace, scenes = window.workspace, window.find_page(ScenesPage)

    flagger, deleter = workspace.findChild(Flagger), window.findChild(Deleter)
    assert flagger
    assert deleter

    def cull(photos: list[Photo]) -> None:
        shown = scenes.grid.contents.groups if window.origin is scenes else None
        every, duplicates = scenes.feed.value.items, workspace.catalog.duplicates.value.items

        def begin() -> tuple[Round, tuple[int, Sequence[Frame]] | None]:
            new = Round.starting_with(photos, shown or sorted(every, key=began), duplicates)
            return new, new.find(new.at, 1)

        workspace.jobs.start(begin, lambda begun: show(*begun))

    def show(new: Round, first: tuple[int, Sequence[Frame]] | None) -> None:
        if first is None:
            workspace.notice_requested.emit("Select a photo of a scene, or several photos, to cull")
            return
        page = window.findChild(CullPage)
        if page is None:  # made on first use, since its views take a moment
            page = CullPage(workspace, flagger)
            page.closed.connect(window.uncover)
            page.finished.connect(finish)
        page.round = new
        window.cover(page)
        page.cull(*first)

    def finish(over: Round) -> None:
        flags = workspace.catalog.flags.value
        if rejects := over.rejects(flags):
            lead = "These are the frames that you rejected. Every burst keeps at least one other."
            deleter.ask(rejects, lead if over.spares_each(flags) else "", window.uncover)
        else:
            window.uncover()

    def cull_a_scene() -> None:
        grid = scenes.grid
        in_view = grid.places.tiles_between(grid.top, grid.top + grid.viewport().height())
        first = [grid.contents.photos[index] for index, _ in in_view][:1]
        cull(grid.picks.photos() or first)

    workspace.commands.other_keys["Culling"] = SHORTCUTS
    workspace.commands.separate("Photo")
    workspace.commands.add_for_photos(
        PhotoCommand(
            "Cu&ll…",
            cull,
            ["C"],
            single=False,
            applies=lambda photo: not isinstance(window.page, CullPage),
        )
    )
    button = push_button("Cull…", cull_a_scene, primary=True)
    scenes.feed.changed.connect(lambda: button.setVisible(bool(scenes.feed.value.items)))
    button.setToolTip("Go through the scenes, from the selected one on (C)")
    scenes.tools.addWidget(button)


def _add_exporting(window: MainWindow) -> None:
    workspace, results = window.workspace, window.viewer.findChild(Results)
    assert results

    def export() -> None:
        sources = hit_sources(results.grid) if results.isVisible() else page_sources(window.page)
        photos = workspace.selection.photos()
        # One photo is selected by merely moving about; several were selected for a purpose.
        selected = selected_photos(photos)
        if sources := selected + sources if len(photos) > 1 else sources + selected:
            ExportDialog(workspace, sources).show()
        else:
            workspace.notice_requested.emit("Show some photos, groups or search results to export")

    action = workspace.commands.add("File", "&Export…", export, "Ctrl+Shift+E")
    menu = workspace.commands.menus["File"]
    menu.insertAction(next(filter(QAction.isSeparator, menu.actions())), action)
    results.tools.addWidget(action_button("export", action))
    for page in window.findChildren(GridPage):
        page.tools.insertWidget(0, action_button("export", action))
