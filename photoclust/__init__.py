"""Find duplicate photos, scenes and objects in a photo collection, offline."""

import sys
from typing import TYPE_CHECKING, Any

from photoclust.errors import Cancelled, PhotoclustError

if TYPE_CHECKING:
    from photoclust.library.api import Library
    from photoclust.model import Group, Hit, Mark, Member, Pair, Photo, ScanReport, SearchResult
    from photoclust.runtime.tasks import Progress, Task

if sys.platform == "win32":  # here, since the window, the commands and the workers all need it
    from photoclust.files import long_paths

    long_paths.allow()

__version__ = "0.2.0"
__all__ = [
    "Cancelled",
    "Group",
    "Hit",
    "Library",
    "Mark",
    "Member",
    "Pair",
    "Photo",
    "PhotoclustError",
    "Progress",
    "ScanReport",
    "SearchResult",
    "Task",
]


def __getattr__(name: str) -> Any:
    """Loaded on first use, since `--help` and every worker process import this package."""
    if name not in __all__:
        raise AttributeError(f"module 'photoclust' has no attribute {name!r}")
    from photoclust import model
    from photoclust.library import api
    from photoclust.runtime import tasks

    return next(vars(module)[name] for module in (model, tasks, api) if name in vars(module))
