"""The tarball and the Debian package."""

import os
import platform
import shutil
import subprocess
import tempfile
from importlib.metadata import metadata
from pathlib import Path

from installer.bundle import RESOURCES, icons, notices
from photoclust import __version__

ICON_SIDES = 48, 64, 128, 256
# The system's libraries that the bundle loads and does not hold.
DEPENDS = """
    fontconfig libdbus-1-3 libegl1 libgl1 libglib2.0-0 libstdc++6 libuuid1 libwayland-client0
    libwayland-cursor0 libx11-6 libx11-xcb1 libxcb-randr0 libxcb-render0 libxcb-shape0 libxcb-shm0
    libxcb-sync1 libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0 libzstd1 zlib1g
"""


def package(folder: Path, stem: Path, fast: bool) -> None:
    level = 0 if fast else 6
    tar = ["tar", "--owner=0", "--group=0", "--mode=go=rX", "-I", f"xz -T0 -{level}"]
    subprocess.run([*tar, "-cf", f"{stem}.tar.xz", "-C", folder.parent, folder.name], check=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        tree = Path(temporary)
        _lay_out(folder, tree)
        subprocess.run(["chmod", "-R", "u=rwX,go=rX", tree], check=True)
        build = ["dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build"]
        subprocess.run([*build, tree, f"{stem}.deb"], check=True)


def _lay_out(folder: Path, tree: Path) -> None:
    def place(name: str) -> Path:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        return tree / name

    shutil.copytree(folder, place("usr/lib/photoclust"), symlinks=True)
    place("usr/bin/photoclust").symlink_to("../lib/photoclust/photoclust")
    shutil.copy(folder / notices.FILE_NAME, place("usr/share/doc/photoclust/copyright"))
    for kind, pattern in ("applications", "*.desktop"), ("metainfo", "*.metainfo.xml"):
        (file,) = RESOURCES.glob(pattern)
        shutil.copy(file, place(f"usr/share/{kind}/{file.name}"))
    shutil.copy(icons.SVG, place("usr/share/icons/hicolor/scalable/apps/photoclust.svg"))
    for side in ICON_SIDES:
        icons.render(place(f"usr/share/icons/hicolor/{side}x{side}/apps/photoclust.png"), side)
    size = sum(path.lstat().st_size for path in tree.rglob("*"))
    place("DEBIAN/control").write_text(_control(size), "utf-8")


def _control(size: int) -> str:
    fields = {
        "Package": "photoclust",
        "Version": __version__,
        "Architecture": subprocess.check_output(["dpkg", "--print-architecture"], text=True),
        "Maintainer": os.environ.get("PHOTOCLUST_MAINTAINER", "Not named"),
        "Installed-Size": str(size // 1024),
        "Depends": ", ".join([f"libc6 (>= {platform.libc_ver()[1]})", *DEPENDS.split()]),
        "Section": "graphics",
        "Priority": "optional",
        "Description": metadata("photoclust")["Summary"],
    }
    return "".join(f"{name}: {value.strip()}\n" for name, value in fields.items())
