"""The parts of the cache: what each holds, which method drew it, and what follows from it."""

from enum import StrEnum
from typing import NamedTuple

from photoclust.store.database import Store

# The method that reads a file's facts. It is noted with each content, since the old facts must
# serve for as long as a drive is away.
READING = 3
_FIRST_METHOD = 1  # of whatever was stored before methods were noted


class Part(StrEnum):
    DATES = "dates"
    PROOFS = "proofs"
    VIDEOS = "videos"
    GROUPS = "groups"
    DESCRIPTIONS = "descriptions"
    VOCABULARY = "vocabulary"
    SEGMENTS = "segments"
    SYNONYMS = "synonyms"
    LINKS = "links"
    MARKINGS = "markings"
    APPEARANCES = "appearances"


class _Contents(NamedTuple):
    method: int  # raise it when a change gives other results, and libraries redo the part
    tables: str
    leads_to: tuple[Part, ...] = ()


_PARTS = {
    Part.DATES: _Contents(2, "own_dates given_dates sidecar_facts dated_folders"),
    Part.PROOFS: _Contents(
        4,
        "sketches copy_candidates preview_changes copy_comparisons edit_comparisons"
        " copies near_copies unchecked",
    ),
    Part.VIDEOS: _Contents(2, "video_tracks same_videos searched_videos video_pairs"),
    Part.GROUPS: _Contents(
        4,
        "duplicate_members lookalikes precedence grouped_pictures grouped_edits folder_traits"
        " scene_members scene_levels scene_graph clusterings",
    ),
    Part.DESCRIPTIONS: _Contents(2, "descriptions", (Part.VOCABULARY, Part.MARKINGS)),
    Part.VOCABULARY: _Contents(1, "vocabularies", (Part.SEGMENTS, Part.SYNONYMS)),
    Part.SEGMENTS: _Contents(1, "segments", (Part.LINKS,)),
    Part.SYNONYMS: _Contents(1, "synonyms"),
    Part.APPEARANCES: _Contents(1, "appearances patch_codes neighbours"),
    Part.MARKINGS: _Contents(1, "markings_basis markings rivals"),
    Part.LINKS: _Contents(2, "links matched resemblances"),
}


def outdated(store: Store) -> set[Part]:
    """Those that another method drew."""
    drawn = dict(store.db.execute("SELECT part, method FROM methods"))
    return {part for part in Part if drawn.get(part, _FIRST_METHOD) != _PARTS[part].method}


def holding(tables: set[str]) -> set[Part]:
    return {part for part, own in _PARTS.items() if not tables.isdisjoint(own.tables.split())}


def drop(store: Store, part: Part) -> None:
    """Empty a part and all that was drawn from it. The next scan fills them."""
    method, tables, leads_to = _PARTS[part]
    with store.writing() as db:
        for table in *tables.split(), "milestones":
            db.execute(f"DELETE FROM {table}")
        db.execute("REPLACE INTO methods VALUES (?, ?)", [part, method])
        for later in leads_to:
            drop(store, later)
