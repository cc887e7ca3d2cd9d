"""A folder that is scanned once, and whose library each test gets a copy of."""

import shutil

from photoclust.library.api import Library


def scan_once(folder):
    with Library(folder.parent / "library") as library:
        library.scan([folder])
    return folder


def copied_library(folder, target):
    return Library(shutil.copytree(folder.parent / "library", target))
