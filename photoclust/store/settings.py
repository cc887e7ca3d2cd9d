"""The library's settings: those chosen, and those that the stored matches were made with."""

from dataclasses import asdict, dataclass

from photoclust.errors import PhotoclustError
from photoclust.store.database import Store

CHOICES = {
    "descriptor": ("sift", "wlsf", "wlsf-pi"),
    "vocabulary": ("kmeans", "akm", "rakm", "hkm", "agm"),
    "scoring": ("tfidf", "hierarchical", "soft", "hamming"),
    "synonyms": ("off", "overlap", "pair-tracks", "view-tracks"),
    "candidates": ("index", "minhash", "all"),
    "geometry": ("general", "same-framing"),
    "subjects": ("scenes", "individuals"),
}
# What each plain choice sets. It leaves the other settings alone.
PRESETS = {
    "everyday": {"descriptor": "sift", "geometry": "general", "subjects": "scenes"},
    "negatives": {"descriptor": "wlsf-pi", "geometry": "general", "subjects": "scenes"},
    "individuals": {"descriptor": "sift", "geometry": "same-framing", "subjects": "individuals"},
}


@dataclass(frozen=True, slots=True)
class Settings:
    descriptor: str = "sift"
    vocabulary: str = "hkm"
    scoring: str = "hamming"
    synonyms: str = "off"
    candidates: str = "index"
    geometry: str = "general"
    subjects: str = "scenes"


def chosen(store: Store) -> Settings:
    return Settings(**dict(store.db.execute("SELECT key, value FROM settings")))


def applied(store: Store) -> Settings:
    """A choice takes effect at the next scan; until then, searches go by these."""
    return Settings(**dict(store.db.execute("SELECT key, value FROM applied_settings")))


def choose(store: Store, changes: dict[str, str]) -> Settings:
    for key, value in changes.items():
        if key not in CHOICES:
            raise PhotoclustError(f"There is no setting {key!r}; there are {', '.join(CHOICES)}")
        if value not in CHOICES[key]:
            raise PhotoclustError(f"{key} can be {', '.join(CHOICES[key])}, but not {value!r}")
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO settings VALUES (?, ?)", changes.items())
    return chosen(store)


def apply_chosen(store: Store) -> None:
    """Drop what a changed setting outdates. Previews, copies and verdicts never are."""
    if chosen(store) == applied(store):
        return
    with store.writing() as db:
        new, old = asdict(chosen(store)), asdict(applied(store))
        for key in new:
            if new[key] != old[key]:
                for table in _OUTDATES[key]:
                    db.execute(f"DELETE FROM {table}")
        db.conn.executemany("REPLACE INTO applied_settings VALUES (?, ?)", new.items())


_LINKS = ("links", "matched", "milestones")
_INDEX = ("vocabularies", "segments", *_LINKS)
_OUTDATES = {
    "descriptor": ("descriptions", *_INDEX),
    "subjects": ("descriptions", *_INDEX),
    "vocabulary": _INDEX,
    "scoring": _LINKS,
    "synonyms": _LINKS,
    "candidates": _LINKS,
    "geometry": _LINKS,
}
