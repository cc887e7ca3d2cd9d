"""What the user said about pairs of pictures."""

from photoclust.store.database import Store


def different(store: Store) -> set[tuple[int, int]]:
    """The pairs of pictures marked as different, the lower id first."""
    return set(store.db.execute("SELECT a, b FROM verdicts WHERE NOT same"))
