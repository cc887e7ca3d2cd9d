import numpy as np
import pytest
from PIL import Image

from photoclust.matching.copies.webp import reproduces
from tests import samples


@pytest.mark.parametrize("quality", [60, 75, 80, 90])
def test_only_the_true_source_reproduces_a_webp(tmp_path, quality):
    source = samples.photo("cat")
    with Image.open(samples.save(source, tmp_path / "cat.webp", quality=quality)) as saved:
        copy = np.asarray(saved)
    retouched = np.array(source)
    retouched[100:124, 200:224] -= np.minimum(retouched[100:124, 200:224], 5)
    assert reproduces(np.asarray(source), copy)
    assert not reproduces(retouched, copy)
