import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.files.accounts import Account
from photoclust.files.moments import Moment
from photoclust.files.sidecars import read_xmp_sidecar
from photoclust.files.xmp import read_fields
from photoclust.files.xmp_writing import (
    amended,
    date_values,
    position_values,
    without,
    write_sidecar,
)
from tests.files.made import exiftool_reads, listed, xmp_of

THEIRS = xmp_of(
    "<!-- theirs -->"
    + listed("dc:subject", "old")
    + listed("dc:title", '<rdf:li xml:lang="de">Torte</rdf:li>', form="Alt")
    + listed("darktable:history", '<rdf:li darktable:operation="crop"/>', form="Seq"),
    'xmp:Rating="1" own:Note="two&#10;lines"',
)
VALUES = {"dc:subject": ["new", "old"], "dc:title": "Cake <&> 🎂", "xmp:Rating": "5"}


def test_exiftool_reads_what_is_written(tmp_path):
    values = VALUES | date_values(Moment("1962-07-14T12:00:00", 120))
    values |= position_values((-33.86, 151.2)) | {"digiKam:TagsList": ["Albums/Sea"]}
    for before in None, THEIRS:
        write_sidecar(str(path := tmp_path / "a.xmp"), amended(before, values))
        read = exiftool_reads(path)
        assert (read["Title"], read["Rating"], read["TagsList"]) == ("Cake <&> 🎂", 5, "Albums/Sea")
        assert sorted(read["Subject"]) == ["new", "old"]
        assert read["DateTimeOriginal"] == "1962:07:14 12:00:00+02:00"
        assert (read["GPSLatitude"], read["GPSLongitude"]) == pytest.approx((-33.86, 151.2))
        assert before or read["Validate"] == "0 0 0"
    assert (read["Title-de"], read["Note"]) == ("Torte", "two\nlines")
    assert os.listdir(tmp_path) == ["a.xmp"]


def test_all_else_in_a_sidecar_stays_and_what_was_added_can_be_taken_back():
    values = {"dc:subject": ["new"], "dc:title": "Cake", "photoshop:City": "Lund"}
    after = amended(THEIRS, values)
    before, now = (Account.of(read_xmp_sidecar(each)) for each in (THEIRS, after))
    assert (any(before.beyond(now)), b"<!-- theirs -->" in after) == (False, True)
    assert read_fields(without(after, values)) == read_fields(THEIRS)
    assert "xmp:Rating" not in dict(read_fields(amended(THEIRS, {"xmp:Rating": None})))


@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_any_text_is_written_exactly_or_refused(text):
    try:
        written = amended(None, {"xmp:Label": text})
    except ValueError:
        assert not text.isprintable()
    else:
        assert read_fields(written) == [("xmp:Label", text)]


@pytest.mark.parametrize("content", [b"notes", b"<html/>", THEIRS[:-20]])
def test_what_is_not_xmp_is_not_written_over(content):
    with pytest.raises(ValueError, match=r"line|RDF"):
        amended(content, VALUES)
