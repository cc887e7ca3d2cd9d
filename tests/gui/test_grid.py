import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt

from photoclust.gui.grid.contents import Contents, starts_of
from photoclust.gui.grid.layout import GridLayout, Metrics
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.grid.view import PhotoGrid
from photoclust.model import Photo
from tests.gui.driving import click_tile, wait

CARDS = Metrics(gap=12, header=42, caption=50, shape=0.8, padding=12)


@given(
    sizes=st.lists(st.integers(1, 14), max_size=8),
    width=st.integers(300, 2000),
    tile=st.integers(96, 400),
    metrics=st.sampled_from([Metrics(), CARDS]),
)
def test_tiles_are_in_their_sections_apart_and_reachable(sizes, width, tile, metrics):
    starts = starts_of(sizes)
    layout = GridLayout(starts, width, tile, metrics)
    tiles = list(layout.tiles_between(0, layout.height))
    assert [index for index, _ in tiles] == list(range(sum(sizes)))
    assert not any(a.intersects(b) for (_, a), (_, b) in itertools.combinations(tiles, 2))
    for index, rect in tiles:
        section = layout.section_rect(np.searchsorted(starts, index, "right") - 1)
        assert section.adjusted(-1, 0, 1, 0).contains(rect)
        assert 0 <= rect.left() < rect.right() <= width
        assert layout.tile_at(rect.center()) == index
        below = [other.top() for _, other in tiles if other.top() > rect.top()]
        above = [other.top() for _, other in tiles if other.top() < rect.top()]
        assert layout.tile_rect(layout.neighbour(index, 1)).top() == min(below, default=rect.top())
        assert layout.tile_rect(layout.neighbour(index, -1)).top() == max(above, default=rect.top())


def test_small_groups_sit_side_by_side():
    layout = GridLayout(starts_of([2, 2, 2, 3]), 1080, 160, CARDS)
    tops = [layout.section_rect(section).top() for section in range(4)]
    assert tops[0] == tops[1] == tops[2] < tops[3]


def made_up(numbers):
    photos = [
        Photo(n, 2**62 + n, f"/photos/{n}", 1, 0, 4, 3, "JPEG", None, None, False, False)
        for n in numbers
    ]
    return Contents(photos, starts_of([len(photos)]))


@pytest.fixture
def grid(window):
    grid = PhotoGrid(window.workspace, Tiles(window.workspace.thumbnails), "Grid", 160)
    grid.setParent(window)
    grid.resize(900, 600)
    grid.show()
    grid.set_contents(made_up(range(1000, 2000)))
    return grid


def test_a_refresh_keeps_the_place_and_the_selection(qtbot, grid):
    grid.select(500)
    click_tile(qtbot, grid, "1497", Qt.KeyboardModifier.ShiftModifier)
    height = grid.tile_rect(497).top()
    grid.set_contents(made_up(n for n in range(333, 3000) if n != 1499))
    assert [photo.id for photo in grid.picks.photos()] == [1497, 1498, 1500]
    assert grid.contents.photos[grid.picks.current].id == 1497
    assert grid.tile_rect(grid.picks.current).top() == height
    grid.set_tile_size(300)
    assert grid.tile_rect(grid.picks.current).top() == height


def test_the_thumbnail_cache_is_bounded(qtbot, browsing):
    workspace, limit = browsing.workspace, 1_000_000
    thumbnails = Thumbnails(workspace.library, workspace.jobs, workspace, limit)
    photos = workspace.catalog.photos.value.items
    for photo in photos:
        wait(qtbot, lambda photo=photo: thumbnails.get(photo, 300) is not None)
        image = thumbnails.get(photo, 300)
        assert image.width() / image.height() == pytest.approx(photo.width / photo.height, 0.02)
    assert limit / 2 < thumbnails.bytes <= limit
