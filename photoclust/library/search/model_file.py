"""The model on disk: one converted file, which serves all of a user's libraries."""

import os
import sys
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import platformdirs

from photoclust.logs import tolerating

if TYPE_CHECKING:
    from photoclust.features.network import Network

FILE_NAME = "dinov2-small-1.npz"  # the number is that of the conversion
FOLDER_VARIABLE = "PHOTOCLUST_MODEL"


def own_path() -> Path:
    """Where it is installed to."""
    folder = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_dir(
        "photoclust-model", False
    )
    return Path(folder, FILE_NAME)


def path() -> Path | None:
    """Where it is: with the user's data, or in the bundle."""
    bundled = [Path(folder, FILE_NAME)] if (folder := getattr(sys, "_MEIPASS", "")) else []
    return next(filter(os.path.isfile, [own_path(), *bundled]), None)


def is_there() -> bool:
    return path() is not None


def network() -> "Network | None":
    """None without the model, or if it cannot be loaded."""
    with tolerating("Finding the model", OSError):
        if found := path():
            return _loaded(found, found.stat().st_mtime_ns)
    return None


@lru_cache(1)
def _loaded(file: Path, version: int) -> "Network | None":
    from photoclust.features.network import Network

    failures = OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, ImportError
    with (
        tolerating("Loading the model", *failures),
        file.open("rb") as data,
        np.load(data) as parts,
    ):
        return Network(parts["graph"].tobytes(), parts["positions"])
    return None
