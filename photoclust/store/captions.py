"""Captions and keywords, of the files themselves and of their sidecars."""

import json
from collections.abc import Iterator

from photoclust.store.database import Store


def texts(store: Store) -> Iterator[tuple[int, str]]:
    """File ids, each with some of its texts on lines of their own."""
    worded = "caption IS NOT NULL OR keywords != '[]'"
    rows = store.db.execute(
        f"""SELECT id, caption, keywords FROM files CROSS JOIN statements USING (digest)
        WHERE {worded} UNION ALL SELECT file, caption, keywords FROM sidecar_facts WHERE {worded}"""
    )
    for file, caption, keywords in rows:
        yield file, "\n".join([caption or "", *json.loads(keywords or "[]")])
