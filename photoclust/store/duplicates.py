"""Comparisons of pixels, proved copies and duplicate groups."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.store.among import Among, execute_among
from photoclust.store.database import Store
from photoclust.store.verdicts import different

_PHOTOS = "files WHERE state != 'missing'"
_HAS_FILE = f"EXISTS (SELECT 1 FROM {_PHOTOS} AND files.picture = {{}})".format
_BOTH_HAVE_FILES = f"{_HAS_FILE('a')} AND {_HAS_FILE('b')}"


class Copy(NamedTuple):
    original: int
    identical: bool  # the same pixels, coded in another way


class MemberRow(NamedTuple):
    group: int
    file: int
    picture: int
    relation: str
    reason: str  # a `Reason`: why it is the keeper, or what it is to its reference
    reference: int  # the file that it is described against
    change: int  # for an edit: the `Change` from the best picture


def originals(store: Store) -> dict[int, int]:
    """For each picture that is a proved copy, the picture that stands for it."""
    return {picture: copy.original for picture, copy in copies(store).items()}


def copies(store: Store, among: Among = None) -> dict[int, Copy]:
    """The proved copies, less those that the user marked as different from one of their family."""
    query = f"""SELECT * FROM (SELECT * FROM copies UNION ALL SELECT *, 1 FROM same_videos) copies
        WHERE AMONG AND {_HAS_FILE("copies.picture")} AND {_HAS_FILE("original")}"""
    rows = execute_among(store, query, "picture", among)
    found = {picture: Copy(original, bool(identical)) for picture, original, identical in rows}
    for pair in sorted(different(store)):
        if len({found[p].original if p in found else p for p in pair}) == 1:
            del found[max(found.keys() & pair, key=lambda p: (not found[p].identical, p))]
    return found


def probable(store: Store) -> dict[int, int]:
    """For each probable copy, the picture that it is probably a copy of, which is neither."""
    rows = store.db.execute(
        f"""SELECT m.picture, source.picture FROM duplicate_members m
        JOIN duplicate_members source ON source.file = m.reference
        WHERE m.relation = 'probable' AND {_HAS_FILE("m.picture")}
        AND {_HAS_FILE("source.picture")}"""
    )
    original = originals(store)
    apart = {pair_of(original.get(a, a), original.get(b, b)) for a, b in different(store)}
    pairs = ((picture, original.get(source, source)) for picture, source in rows)
    return {a: b for a, b in pairs if a not in original and pair_of(a, b) not in apart}


def repeated_pictures(store: Store) -> list[int]:
    """Those with more than one file."""
    # The inner query reads only an index.
    query = f"""SELECT picture FROM {_PHOTOS}
        AND picture IN (SELECT picture FROM files GROUP BY 1 HAVING count(*) > 1)
        GROUP BY 1 HAVING count(*) > 1"""
    return [picture for (picture,) in store.db.execute(query)]


def near_copies(store: Store, among: Among = None) -> dict[PicturePair, Comparison]:
    """The comparisons among pictures that are not copies."""
    return _comparisons(store, f"near_copies WHERE AMONG AND {_BOTH_HAVE_FILES}", among)


def unproved(near: Mapping[PicturePair, Comparison]) -> dict[int, int]:
    """Of the `near_copies`, those that are probably copies, each with its source."""
    return {
        pair[pair[0] == found.source]: found.source
        for pair, found in near.items()
        if found.finding == Finding.PROBABLE and found.source is not None
    }


def lookalikes(store: Store) -> list[PicturePair]:
    """Pairs that look like one picture but are not duplicates, and so belong in one scene: frames
    of a series, pages of a form, a RAW file and its JPEG. Neither is a copy."""
    return store.db.execute("SELECT a, b FROM lookalikes ORDER BY a, b").fetchall()


def preview_changes(store: Store, pairs: Iterable[PicturePair]) -> dict[PicturePair, float]:
    """For those of `pairs` that have one."""
    read, query = store.db.conn.execute, "SELECT changed FROM preview_changes WHERE a = ? AND b = ?"
    return {pair: changed for pair in pairs for (changed,) in read(query, pair)}


def comparisons(store: Store, check: Check, among: Among = None) -> dict[PicturePair, Comparison]:
    return _comparisons(store, f"{check}_comparisons WHERE AMONG", among)


def members(store: Store, groups: Among = None) -> list[MemberRow]:
    """Group by group, the best first."""
    query = """SELECT duplicate_group, file, picture, relation, reason, reference, change
        FROM duplicate_members WHERE AMONG ORDER BY duplicate_group, position"""
    return list(map(MemberRow._make, execute_among(store, query, "duplicate_group", groups)))


def groups_of(store: Store, files: Collection[int]) -> set[int]:
    query = "SELECT duplicate_group FROM duplicate_members WHERE AMONG"
    return {group for (group,) in execute_among(store, query, "file", files)}


def add_preview_changes(store: Store, changed: Mapping[PicturePair, float]) -> None:
    _insert(store, "preview_changes", [(*pair, share) for pair, share in changed.items()])


def add_comparisons(
    store: Store, check: Check, comparisons: Mapping[PicturePair, Comparison]
) -> None:
    _insert(
        store,
        f"{check}_comparisons",
        [(*pair, *comparison) for pair, comparison in comparisons.items()],
    )


def save_copies(
    store: Store, found: Mapping[int, Copy], near: Mapping[PicturePair, Comparison]
) -> None:
    with store.writing() as db:
        _replace(store, "copies", [(picture, *copy) for picture, copy in found.items()])
        _replace(store, "near_copies", [(*pair, *comparison) for pair, comparison in near.items()])
        for table in "preview_changes", "copy_comparisons", "edit_comparisons":
            db.execute(f"DELETE FROM {table} WHERE NOT ({_BOTH_HAVE_FILES})")


def amend_copies(
    store: Store,
    checked: Iterable[int],
    placed: Iterable[int],
    found: Mapping[int, Copy],
    near: Mapping[PicturePair, Comparison],
) -> None:
    """As `save_copies`, for the `checked` pictures alone. The `placed` ones are no originals."""
    among, ids = "IN (SELECT value FROM json_each(?1))", [json.dumps(list(placed))]
    with store.writing() as db:
        db.conn.executemany("DELETE FROM copies WHERE picture = ?", zip(checked))
        db.execute(f"DELETE FROM copies WHERE original {among}", ids)
        db.execute(f"DELETE FROM near_copies WHERE a {among} OR b {among}", ids)
        _insert(store, "copies", [(picture, *copy) for picture, copy in found.items()])
        _insert(store, "near_copies", [(*pair, *comparison) for pair, comparison in near.items()])


def save_groups(
    store: Store, kept: Set[int], rows: Iterable[MemberRow], apart: Iterable[PicturePair]
) -> None:
    """In place of all that is stored, except for the pictures `kept`."""
    with store.writing():
        for table, column in ("duplicate_members", "picture"), ("lookalikes", "a"):
            execute_among(store, f"DELETE FROM {table} WHERE NOT AMONG", column, kept)
        _insert(store, "duplicate_members", [(None, *row) for row in rows])
        _insert(store, "lookalikes", list(apart))


def replace_groups(store: Store, groups: Collection[int], rows: Iterable[MemberRow]) -> None:
    with store.writing():
        execute_among(store, "DELETE FROM duplicate_members WHERE AMONG", "duplicate_group", groups)
        _insert(store, "duplicate_members", [(None, *row) for row in rows])


def _comparisons(store: Store, source: str, among: Among) -> dict[PicturePair, Comparison]:
    rows = execute_among(store, f"SELECT * FROM {source}", "a", among)
    return {(a, b): Comparison(Finding(finding), *rest) for a, b, finding, *rest in rows}


def _replace(store: Store, table: str, rows: Sequence[Sequence[object]]) -> None:
    store.db.execute(f"DELETE FROM {table}")
    _insert(store, table, rows)


def _insert(store: Store, table: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        with store.writing() as db:
            marks = ", ".join("?" * len(rows[0]))
            db.conn.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)
