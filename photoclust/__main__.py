"""The `photoclust` command: the window by default, or one of the subcommands."""

import atexit
import gc
import os
from pathlib import Path

from photoclust.runtime import OBJECTS_BETWEEN_COLLECTIONS


def main() -> None:
    # Work is spread over the cores by the library, and starting a BLAS pool only costs time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # spares the last search for garbage
    from photoclust.cli.main import photoclust

    photoclust(obj=_open_window, prog_name="photoclust")


def _open_window(folders: list[str], library: Path | None) -> int:
    from photoclust.gui.app import run

    return run(folders, library)


if __name__ == "__main__":
    main()
