"""Builds the bundle for this system, and packs it into dist/."""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__

from installer.bundle import ROOT, linux, notices
from photoclust import __version__

BUILD, DIST = ROOT / "build", ROOT / "dist"
RECIPES = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser("installer/build", description=__doc__)
    parser.add_argument(
        "--fast", action="store_true", help="on Linux, compress less; on Windows, make no installer"
    )
    fast = parser.parse_args().fast
    places = "--distpath", str(BUILD), "--workpath", str(BUILD / "work")
    PyInstaller.__main__.run(["--noconfirm", *places, str(RECIPES / "photoclust.spec")])
    folder = BUILD / "photoclust"
    shutil.copy(folder / "_internal" / notices.FILE_NAME, folder)
    DIST.mkdir(exist_ok=True)
    stem = DIST / f"photoclust-{__version__}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "win32":
        shutil.make_archive(str(stem), "zip", folder.parent, folder.name)
        if not fast:
            _make_windows_installer(folder, stem)
    elif sys.platform == "darwin":
        _package_for_macos(folder, stem)
    else:
        linux.package(folder, stem, fast)


def _make_windows_installer(folder: Path, stem: Path) -> None:
    values = f"/DVersion={__version__}", f"/DBundle={folder}"
    target = f"/O{stem.parent}", f"/F{stem.name}-setup"
    subprocess.run(["iscc", "/Q", *values, *target, RECIPES / "windows.iss"], check=True)


def _package_for_macos(folder: Path, stem: Path) -> None:
    disk = BUILD / "disk"
    shutil.rmtree(disk, ignore_errors=True)
    subprocess.run(["ditto", folder.with_suffix(".app"), disk / "photoclust.app"], check=True)
    shutil.copy(folder / notices.FILE_NAME, disk)
    (disk / "Applications").symlink_to("/Applications")
    create = ["hdiutil", "create", "-ov", "-volname", "photoclust", "-format", "ULFO"]
    subprocess.run([*create, "-srcfolder", disk, f"{stem}.dmg"], check=True)


if __name__ == "__main__":
    main()
