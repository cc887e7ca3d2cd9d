"""Find duplicate photos, scenes and objects in a photo collection, offline."""

from typing import TYPE_CHECKING, Any

from photoclust.errors import Cancelled, PhotoclustError

if TYPE_CHECKING:
    from photoclust.library.api import Library
    from photoclust.library.results import Group, Hit, Member, Pair, ScanReport, SearchResult
    from photoclust.library.tasks import Progress, Task
    from photoclust.store.records import Photo

__version__ = "0.1.0"
__all__ = [
    "Cancelled",
    "Group",
    "Hit",
    "Library",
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
    from photoclust.library import api, results, tasks

    return next(vars(module)[name] for module in (results, tasks, api) if name in vars(module))
