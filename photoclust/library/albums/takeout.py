"""Making albums of a Google Takeout's album folders.

An album's folder holds a JSON file that describes the album. Its name depends on the account's
language, so it is known by its content.
"""

import json
import os
import re
from pathlib import Path

from photoclust.library.albums.naming import tidied
from photoclust.logs import tolerating
from photoclust.store import albums, folder_contents
from photoclust.store.database import Store

_MOST_BYTES = 5_000_000  # a shared album's comments are in it too
_LONGEST_NAME = 30  # a photo's own JSON file is only cut short at 46 characters
_ALBUM_KEYS = {"title", "description", "access", "date", "location", "geoData", "enrichments"}
_PHOTO_KEYS = {"photoTakenTime", "creationTime", "imageViews"}
_YEAR = re.compile(r"(?<!\d)(?:18|19|20)\d\d(?!\d)")
_PHOTOS = re.compile(
    "photo|foto|фото|снимк|слик|φωτο|bild|billed|kuv|mynd|zdjęci|fénykép|nuotrauk|ảnh|picha"
    "|写真|사진|照片|相片|صور|عکس|תמונות|รูป|फ़ोटो|ফটো"
)
_REPEAT = re.compile(r"\(\d+\)$")  # on the folder of a second album with the same title

Files = dict[int, int]  # pictures by file id


def take_in_albums(store: Store) -> None:
    """Files that have gone count too, so it does not matter if a clean-up came first."""
    titles = {}
    for folder, names in folder_contents.other_files_ending(store, ".json").items():
        if title := _album_title(store, folder, names):
            titles[_place(folder)] = title
    if not titles:
        return
    folders: dict[tuple[str, str], Files] = {}
    for folder, files in folder_contents.pictures_by_folder(store).items():
        folders.setdefault(_place(folder), {}).update(files)
    with store.writing():
        for place, title in titles.items():
            if place in folders and not _is_a_year(place, title, folders):
                albums.take_in(store, title, folders[place])


def _place(folder: str) -> tuple[str, str]:
    """A large Takeout comes in parts, and only one of them has an album's description."""
    parent, name = os.path.split(folder)
    return os.path.basename(parent), name


def _album_title(store: Store, folder: str, json_names: list[str]) -> str | None:
    stems = {name: name[: -len(".json")] for name in json_names}
    plain = [name for name, stem in stems.items() if "." not in stem and len(stem) <= _LONGEST_NAME]
    owned = folder_contents.photo_stems(store, folder) if len(plain) > 1 else set()
    for path in (Path(folder, name) for name in plain if stems[name] not in owned):
        with tolerating(f"Reading {path}", OSError, ValueError, RecursionError):
            content = json.loads(path.read_bytes()) if path.stat().st_size <= _MOST_BYTES else None
            if title := _title(content, os.path.basename(folder)):
                return title
    return None


def _title(content: object, folder_name: str) -> str | None:
    facts = content.get("albumData", content) if isinstance(content, dict) else None
    if not isinstance(facts, dict) or not isinstance(facts.get("title"), str):
        return None
    title, keys = tidied(facts["title"]), set(facts)
    in_full = keys >= {"access", "date"}
    if keys & _PHOTO_KEYS or not (in_full or keys <= _ALBUM_KEYS or facts is not content):
        return None
    if not title:
        return tidied(folder_name)
    repeat = _REPEAT.search(folder_name)
    return f"{title} {repeat[0]}" if repeat and not title.endswith(repeat[0]) else title


def _is_a_year(place: tuple[str, str], title: str, folders: dict[tuple[str, str], Files]) -> bool:
    """Most exports do not describe their year folders, but some do, just as they do albums.

    An album with a title like theirs has its photos in that year's folder as well.
    """
    if not ((year := _YEAR.search(title)) and _PHOTOS.search(title.casefold())):
        return False
    own = set(folders[place].values())
    return not any(
        len(files) > len(own) and not own.isdisjoint(files.values())
        for (parent, name), files in folders.items()
        if parent == place[0] and name != place[1] and year[0] in name
    )
