import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from photoclust.matching.footage import SIDE, change_in
from photoclust.matching.relations import Change
from tests import samples


def pan(name, start=0, mark=False):
    """Six frames that cross a soft photo."""
    view = samples.photo(name).convert("RGB").resize((800, 600)).filter(ImageFilter.BoxBlur(6))
    for step in range(6):
        frame = view.crop((start + 55 * step, 50 * step, start + 55 * step + 480, 50 * step + 270))
        if mark:
            ImageDraw.Draw(frame).rectangle((20, 20, 70, 50), "white")
        yield np.asarray(frame.resize((SIDE, SIDE), Image.Resampling.BILINEAR))


@pytest.mark.parametrize(("name", "apart"), [("cat", 9), ("rocket", 13)])
def test_a_second_take_along_nearly_the_same_path_is_no_edit(name, apart):
    def change(other):
        return change_in(list(zip(pan(name), other, strict=True)), trust_stills=False)

    assert change(pan(name)) == Change.NONE
    assert change(pan(name, mark=True)) == Change.MARKED
    assert change(pan(name, start=apart)) is None
