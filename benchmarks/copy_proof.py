"""How many copies does the proof accept, and does any change pass for one?

    python -m benchmarks.copy_proof [FOLDER]

Takes the JPEGs in FOLDER, or else scikit-image's samples, at up to 1,000 px and with no metadata.
"""

import sys
from collections import Counter
from pathlib import Path

from PIL import Image

from photoclust.files.decoding import decode
from photoclust.matching.copies.comparison import compare
from tests import samples
from tests.matching.variants import CHANGES, COPIES, jpeg, opened, saved

if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.jpg")) if sys.argv[1:] else []
    pictures = [Image.fromarray(decode(path, 1000).pixels) for path in paths]
    pictures = pictures or [samples.photo(name) for name in samples.UNRELATED]
    accepted, backwards = Counter[str](), Counter[str]()
    for number, picture in enumerate(pictures):
        original = jpeg(picture, (93, 85, 96)[number % 3])
        for name, make in (COPIES | CHANGES).items():
            verdict = compare(1, saved(original), 2, saved(make(opened(original))))
            accepted[name] += verdict.proves
            backwards[name] += verdict.proves and verdict.source == 2
    for title, kinds in ("Copies", COPIES), ("Changes", CHANGES):
        total = sum(accepted[name] for name in kinds)
        print(f"{title}: {total} of {len(kinds) * len(pictures)} accepted")
        for name in kinds:
            print(f"  {name:32}{accepted[name]:3}, {backwards[name]} of them backwards")
