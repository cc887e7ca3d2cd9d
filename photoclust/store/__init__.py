"""What the library folder holds, and the queries on it."""

import importlib
import sys
import threading


def _import_sqlite_utils_alone() -> None:
    """It loads NumPy and pandas just to know their types, which would double a command's start."""
    if threading.active_count() > 1:  # another thread might be importing them
        return
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module("sqlite_utils")
    finally:
        for name in hidden:
            del sys.modules[name]


_import_sqlite_utils_alone()
