"""The licences of everything in a bundle, gathered from what it was built from."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.bundle import RESOURCES
from installer.bundle.contents import is_system_library

FILE_NAME = "THIRD-PARTY-NOTICES.txt"
_TEXTS = RESOURCES / "third-party"
_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)(?!.*\.pyc?$)", re.IGNORECASE)


def notices(sources: Iterable[str]) -> str:
    """For a bundle made of the files at `sources`."""
    sources = {source for source in sources if source}
    sections = [
        ("Third-party notices for photoclust", _read(_TEXTS / "overview.txt")),
        (f"Python {platform.python_version()}", _python_licence()),
        *((f"{owner.name} {owner.version}", _terms(owner)) for owner in _owners(sources)),
        *_system_packages(sorted(filter(is_system_library, sources))),
        *((path.stem, _read(path)) for path in sorted(_TEXTS.glob("licences/*"))),
    ]
    rule = "=" * 80
    return "\n".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)


def _owners(sources: set[str]) -> list[Distribution]:
    paths = set(map(_normal, sources))
    owners = {}
    for candidate in distributions():
        if any(_normal(file.locate()) in paths for file in candidate.files or []):
            owners[candidate.name.lower()] = candidate
    return [owner for name, owner in sorted(owners.items()) if name != "photoclust"]


def _normal(path: str | os.PathLike[str]) -> str:
    return os.path.normcase(os.path.abspath(path))


def _terms(owner: Distribution) -> str:
    fields = owner.metadata
    lines = [
        f"{field}: {value}"
        for field in ("License-Expression", "License", "Author", "Home-page", "Project-URL")
        for value in fields.get_all(field, [])
    ]
    lines += [line for line in fields.get_all("Classifier", []) if line.startswith("License")]
    for file in owner.files or []:
        if _LICENCE_FILE.match(file.name) or ".dist-info/licenses/" in file.as_posix():
            lines += [f"\n--- {file} ---\n", _read(Path(file.locate()))]
    if not any("licen" in line.lower() for line in lines):
        raise LookupError(f"{owner.name} states no licence")
    return "\n".join(lines)


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return _read(min(Path(folder).glob("LICENSE*.txt")))  # conda's has a longer name


def _system_packages(libraries: list[str]) -> Iterator[tuple[str, str]]:
    for package in sorted(set(map(_package_of, libraries))):
        yield package, _read(Path("/usr/share/doc", package, "copyright"))


def _package_of(library: str) -> str:
    # dpkg may know it under /lib or under /usr/lib.
    query = ["dpkg-query", "--search", "*" + library.removeprefix("/usr")]
    return subprocess.check_output(query, text=True).partition(":")[0]


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
