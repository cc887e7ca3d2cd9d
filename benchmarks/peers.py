"""photoclust beside other tools on one folder, each as a fresh process with no cache.

    pip install '.[peers]'
    python -m benchmarks.peers FOLDER

DINOv2-small joins in if `torch` and `transformers` are installed; its weights are downloaded.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from benchmarks.timing import command_seconds, seconds

HASH_BITS_APART = 6
DINO_BATCH = 16


def czkawka(folder: Path) -> int:
    from czkawka import ImageSimilarity

    finder = ImageSimilarity()
    finder.set_directories([folder])
    return sum(len(group) - 1 for group in finder.find_similar())


def imagehash(folder: Path) -> int:
    with ProcessPoolExecutor() as pool:
        hashes = list(pool.map(_phash, _photos(folder), chunksize=8))
    return sum(
        any((ours ^ theirs).bit_count() <= HASH_BITS_APART for theirs in hashes[:place])
        for place, ours in enumerate(hashes)
    )


def transformers(folder: Path) -> None:
    """Only embeds. It decodes at reduced scale on all cores, as a careful user would."""
    import numpy as np
    import torch
    from PIL import Image, ImageOps
    from transformers import AutoModel

    def pixels(path: Path) -> np.ndarray:
        with Image.open(path) as picture:
            picture.draft("RGB", (256, 256))
            return np.asarray(ImageOps.fit(picture.convert("RGB"), (224, 224)), np.float32)

    model, paths = AutoModel.from_pretrained("facebook/dinov2-small"), _photos(folder)
    with ThreadPoolExecutor(os.cpu_count()) as pool, torch.inference_mode():
        for start in range(0, len(paths), DINO_BATCH):
            batch = np.stack(list(pool.map(pixels, paths[start : start + DINO_BATCH])))
            model(torch.from_numpy(batch / 58 - 2).permute(0, 3, 1, 2))


PEERS = {"czkawka": czkawka, "imagehash": imagehash, "transformers": transformers}
TITLES = {"transformers": "DINOv2-small"}


def _photos(folder: Path) -> list[Path]:
    suffixes = ".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif"
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in suffixes)


def _phash(path: Path) -> int:
    from imagehash import phash
    from PIL import Image

    with Image.open(path) as picture:
        return int(str(phash(picture)), 16)


def compare(folder: Path, scratch: Path) -> None:
    for path in _photos(folder):
        path.read_bytes()  # so that no one is the first to wait for the disk
    quick = command_seconds(scratch / "quick", "scan", folder, "--quick")
    groups = command_seconds(scratch / "groups", "scan", folder, "--groups")
    full = command_seconds(scratch / "full", "scan", folder)
    rows = [
        ("scan --quick", quick, _found(scratch / "quick")),
        ("scan --groups", groups, _found(scratch / "groups")),
        ("scan", full, _found(scratch / "full")),
        ("rescan", command_seconds(scratch / "full", "scan", folder), "-"),
    ]
    for name in PEERS:
        if find_spec(name):
            rows.append((TITLES.get(name, name), *_run_peer(name, folder, scratch)))
        else:
            print(f"{name} is not installed", file=sys.stderr)
    print(f"{'':14}{'seconds':>8}{'× --quick':>11}{'× scan':>8}{'duplicates':>12}")
    for name, taken, found in rows:
        print(f"{name:14}{taken:8.2f}{taken / quick:11.2f}{taken / full:8.2f}{found:>12}")


def _run_peer(name: str, folder: Path, scratch: Path) -> tuple[float, str]:
    call = [sys.executable, "-m", "benchmarks.peers", str(folder), "--only", name]
    environment = {**os.environ, "CZKAWKA_CACHE_PATH": str(scratch)}
    with (scratch / name).open("w+") as output:
        taken = seconds(lambda: subprocess.run(call, env=environment, stdout=output, check=True))
        output.seek(0)
        return taken, output.read().splitlines()[-1]


def _found(library: Path) -> str:
    call = [sys.executable, "-m", "photoclust", "groups", "--json", "--library", str(library)]
    groups = json.loads(subprocess.run(call, capture_output=True, check=True).stdout)
    return str(sum(len(group["photos"]) - 1 for group in groups))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=PEERS, help="just run this peer and print its count")
    options = parser.parse_args()
    if options.only:
        count = PEERS[options.only](options.folder.absolute())
        print("-" if count is None else count)
    else:
        with tempfile.TemporaryDirectory() as temporary:
            compare(options.folder, Path(temporary))
