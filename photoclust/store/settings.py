"""The library's settings: those chosen, and those that the stored matches were made with."""

from dataclasses import asdict

from photoclust.errors import PhotoclustError
from photoclust.model import Settings
from photoclust.store import catalog, parts
from photoclust.store.database import Store
from photoclust.store.parts import Part

CHOICES = {
    "descriptor": ("sift", "wlsf", "wlsf-pi"),
    "vocabulary": ("kmeans", "akm", "rakm", "hkm", "agm"),
    "scoring": ("tfidf", "hierarchical", "soft", "hamming"),
    "synonyms": ("off", "overlap", "pair-tracks", "view-tracks"),
    "candidates": ("index", "minhash", "all"),
    "geometry": ("general", "same-framing"),
    "subjects": ("scenes", "individuals"),
}
# The most pictures that a value is accepted for. All pairs are two million by then; the flat
# vocabularies have a fixed size, so beyond these every query would walk very long lists.
LIMITS = {
    ("candidates", "all"): 2_000,
    ("vocabulary", "kmeans"): 10_000,
    ("vocabulary", "agm"): 50_000,
    ("vocabulary", "akm"): 200_000,
    ("vocabulary", "rakm"): 200_000,
}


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
    _check_limits(store, changes)
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO settings VALUES (?, ?)", changes.items())
    return chosen(store)


def apply_chosen(store: Store) -> None:
    """Drop what a changed setting outdates. Previews, copies and verdicts never are."""
    _check_limits(store, asdict(chosen(store)))
    if chosen(store) == applied(store):
        return
    with store.writing() as db:
        new, old = asdict(chosen(store)), asdict(applied(store))
        for key in new:
            if new[key] != old[key]:
                same_postings = {new[key], old[key]} == _SHARE_POSTINGS
                parts.drop(store, Part.LINKS if same_postings else _OUTDATES[key])
        db.conn.executemany("REPLACE INTO applied_settings VALUES (?, ?)", new.items())


def _check_limits(store: Store, values: dict[str, str]) -> None:
    for key, value in values.items():
        limit = LIMITS.get((key, value))
        if limit and (count := len(catalog.pictures(store))) > limit:
            raise PhotoclustError(
                f"{key} {value} is for up to {limit:,} pictures, and this library has {count:,}; "
                f"set {key} to {getattr(Settings(), key)}"
            )


_SHARE_POSTINGS = {"tfidf", "hierarchical"}
_OUTDATES = {
    "descriptor": Part.DESCRIPTIONS,
    "subjects": Part.DESCRIPTIONS,
    "vocabulary": Part.VOCABULARY,
    "scoring": Part.SEGMENTS,
    "synonyms": Part.SYNONYMS,
    "candidates": Part.LINKS,
    "geometry": Part.LINKS,
}
