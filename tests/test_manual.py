import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)


def links(page):
    """Each as the file that it leads to, and the heading there."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_images_resolve(page):
    broken = [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.is_file() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


def test_every_page_and_image_is_linked():
    linked = {path for page in PAGES for path, _ in links(page) if path != page.resolve()}
    files = {path.resolve() for kind in ("md", "jpg") for path in ROOT.glob(f"docs/**/*.{kind}")}
    assert files
    assert not files - linked
