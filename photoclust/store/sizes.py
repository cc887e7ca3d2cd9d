"""How much room a library takes."""

from photoclust.logs import tolerating
from photoclust.store.database import Store


def on_disk(store: Store) -> int:
    """Its databases, their backups and the cache. The folder may hold other things too."""
    total = 0
    for path in *store.root.glob("library*.db*"), *store.cache.rglob("*"):
        with tolerating(f"Measuring {path}", FileNotFoundError):  # a scan has replaced it
            total += path.stat().st_size if path.is_file() else 0
    return total
