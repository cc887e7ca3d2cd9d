"""What the bundle's executable runs: the `photoclust` command, or one of its workers."""

import os
import sys

from photoclust.__main__ import main
from photoclust.runtime import worker_process


def restore_environment() -> None:
    """Keep the bundle's libraries from the programs that it starts, such as a file manager."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    for name in "QT_PLUGIN_PATH", "QML2_IMPORT_PATH":
        os.environ.pop(name, None)
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # a worker sets them again for itself


if __name__ == "__main__":
    restore_environment()
    if sys.argv[1:] == [worker_process.BUNDLE_ARGUMENT]:
        worker_process.serve()
    else:
        main()
