"""How the search for repeated folders grows, on made-up trees."""

import time

from photoclust.library.organise.covering import File, find_covers
from photoclust.library.organise.folder_tree import FolderTree

SIZES = 50_000, 500_000
# For the nth file: its folder, and its content.
SHAPES = {
    "a tree and its backup": lambda n: (f"/p/{n % 2}/{n // 20_000}/{n // 200}", n // 2),
    "small folders from one large": lambda n: (f"/p/{n % 2 * (1 + n // 20)}", n // 2),
    "one file everywhere": lambda n: (f"/p/{n // 10}", n if n % 20 == 1 else -1),
}


def seconds(shape, total):
    rows = [shape(n) for n in range(total)]
    started = time.process_time()
    tree = FolderTree(["/p"], {folder for folder, _ in rows})
    files = [File(tree.numbers[at], b"%d" % own, n % 2 == 0) for n, (at, own) in enumerate(rows)]
    found = find_covers(tree, files, {}, set())
    return time.process_time() - started, len(found)


def main():
    for name, shape in SHAPES.items():
        (few, _), (many, found) = (seconds(shape, total) for total in SIZES)
        print(f"{name}: {many:.1f} s of CPU, {many / few:.1f} times a tenth's; {found:,} folders")


if __name__ == "__main__":
    main()
