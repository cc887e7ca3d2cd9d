"""The vocabulary, its synonyms and the index's segments: folders of arrays, named by rows.

A folder is complete and on disk before its row is written, so a kill leaves only unnamed
folders, which `sweep` removes. Arrays are mapped, not read.
"""

import dataclasses
import os
import shutil
import uuid
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from photoclust.retrieval.segments import Segment, merge_segments
from photoclust.store import index_checksums
from photoclust.store.database import DamagedCache, Store
from photoclust.store.index_checksums import index_folder
from photoclust.vocabulary.synonyms import Synonyms
from photoclust.vocabulary.words import Vocabulary

Arrays = TypeVar("Arrays")  # a dataclass of arrays


class VocabularyRow(NamedTuple):
    name: str
    pictures: int  # the size of the library that it was learnt for
    active: bool  # searches use it; the other one, if any, is still being filled


class SynonymsRow(NamedTuple):
    name: str
    pictures: int  # the size of the library that they were learnt from


def vocabularies(store: Store) -> list[VocabularyRow]:
    """The active one first."""
    rows = store.db.execute("SELECT * FROM vocabularies ORDER BY active DESC")
    return [VocabularyRow(name, pictures, bool(active)) for name, pictures, active in rows]


def segment_names(store: Store, vocabulary: str, fine: bool = False) -> list[str]:
    """Oldest first: those of the previews' features, or those of the fine ones."""
    query = "SELECT name FROM segments WHERE vocabulary = ? AND fine = ? ORDER BY id"
    return [name for (name,) in store.db.execute(query, [vocabulary, fine])]


def synonyms_of(store: Store, vocabulary: str) -> SynonymsRow | None:
    query = "SELECT name, pictures FROM synonyms WHERE vocabulary = ?"
    rows = store.db.execute(query, [vocabulary]).fetchall()
    return SynonymsRow(*rows[0]) if rows else None


def load(store: Store, kind: type[Arrays], name: str) -> Arrays:
    paths = _paths(index_folder(store) / name, kind).values()
    if (intact := index_checksums.is_intact(store, name)) is False:
        raise DamagedCache("index")
    try:
        arrays = kind(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))
        if intact is None:  # its checksums were lost, or it is from format 1, which had none
            if isinstance(arrays, Segment):
                _check_bounds(arrays)
            index_checksums.record(store, paths)
    except (FileNotFoundError, ValueError, EOFError) as error:
        index_checksums.condemn(store, name)
        raise DamagedCache("index") from error
    return arrays


def add_vocabulary(store: Store, vocabulary: Vocabulary, pictures: int) -> VocabularyRow:
    """It replaces any other that was still being filled."""
    row = VocabularyRow(_write(store, _new_folder(store), vocabulary), pictures, False)
    with store.writing() as db:
        db.execute("DELETE FROM vocabularies WHERE NOT active")
        db.execute("INSERT INTO vocabularies VALUES (?, ?, ?)", row)
    return row


def activate(store: Store, vocabulary: str) -> None:
    """Drop the vocabulary before it, if any. Every picture is then due to be matched again."""
    with store.writing() as db:
        db.execute("DELETE FROM matched WHERE EXISTS (SELECT 1 FROM vocabularies WHERE active)")
        db.execute("DELETE FROM vocabularies WHERE name != ?", [vocabulary])
        db.execute("DELETE FROM segments WHERE vocabulary != ?", [vocabulary])
        db.execute("DELETE FROM synonyms WHERE vocabulary != ?", [vocabulary])
        db.execute("UPDATE vocabularies SET active = 1")


def add_synonyms(store: Store, vocabulary: str, synonyms: Synonyms, pictures: int) -> None:
    name = _write(store, _new_folder(store), synonyms)
    with store.writing() as db:
        db.execute("REPLACE INTO synonyms VALUES (?, ?, ?)", [vocabulary, name, pictures])


def add_segment(store: Store, vocabulary: str, fine: bool, segment: Segment) -> None:
    _name_segment(store, vocabulary, fine, _write(store, _new_folder(store), segment), [])


def merge(
    store: Store, vocabulary: str, fine: bool, names: Sequence[str], live: np.ndarray
) -> None:
    """Replace segments by one that holds only their `live` pictures, in bounded memory."""
    parts = [load(store, Segment, name) for name in names]
    folder = _new_folder(store)
    merged = merge_segments(parts, live, partial(_mapped, folder))
    _name_segment(store, vocabulary, fine, _write(store, folder, merged), names)


def sweep(store: Store) -> None:
    """Only for the holder of the write lock. Windows keeps mapped files until a later sweep."""
    named = index_checksums.named_folders(store)
    index_checksums.forget_all_but(store, named)
    for folder in index_folder(store).glob("*"):
        if folder.name not in named:
            shutil.rmtree(folder, ignore_errors=True)


def _name_segment(
    store: Store, vocabulary: str, fine: bool, name: str, replaced: Sequence[str]
) -> None:
    with store.writing() as db:
        db.conn.executemany("DELETE FROM segments WHERE name = ?", zip(replaced))
        row = name, vocabulary, fine
        db.execute("INSERT INTO segments (name, vocabulary, fine) VALUES (?, ?, ?)", row)


def _check_bounds(segment: Segment) -> None:
    """The compiled loops follow these numbers without looking."""
    starts, postings = segment.starts, len(segment.owners)
    ordered = starts[0] == 0 and starts[-1] == postings and (starts[1:] >= starts[:-1]).all()
    if not ordered or (postings and segment.owners.max() >= len(segment.pictures)):
        raise ValueError("A posting lies outside its segment")


def _new_folder(store: Store) -> Path:
    folder = index_folder(store) / uuid.uuid4().hex
    folder.mkdir(parents=True)
    return folder


def _paths(folder: Path, arrays: Any) -> dict[str, Path]:
    return {field.name: folder / f"{field.name}.npy" for field in dataclasses.fields(arrays)}


def _write(store: Store, folder: Path, arrays: object) -> str:
    """Write the arrays that are not mapped from the folder already, and return its name."""
    for field, path in _paths(folder, arrays).items():
        if not path.exists():
            _save(path, getattr(arrays, field))
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    index_checksums.record(store, _paths(folder, arrays).values())
    return folder.name


def _mapped(folder: Path, field: str, dtype: type, shape: tuple[int, ...]) -> np.ndarray:
    # Written out first: a full disk under a mapped file with holes ends the process.
    _save(folder / f"{field}.npy", np.broadcast_to(np.zeros(1, dtype), shape))
    return np.asarray(np.load(folder / f"{field}.npy", mmap_mode="r+"))


def _save(path: Path, array: np.ndarray) -> None:
    with path.open("wb") as file:
        # Given the file itself, NumPy writes past Python and loses the cause of a failure.
        np.lib.format.write_array(SimpleNamespace(write=file.write), array)
