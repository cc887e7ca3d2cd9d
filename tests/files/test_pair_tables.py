import csv
import io
import os

import pytest

from photoclust.errors import PhotoclustError
from photoclust.files.pair_tables import as_table, read_table


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "pairs.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [row[1:] for row in read_table(path)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "x.jpg,y.jpg,1\nx.jpg,z.jpg,0",
        "\ufeffa,b,same\r\nx.jpg,y.jpg,1\r\nx.jpg,z.jpg,0\r\n",
        "sep=;\nA;B;Same\nx.jpg;y.jpg;1,0\n;;\n\nx.jpg;z.jpg;0,0",
        "My pairs, May\n\nerste\tzweite\tgleich\nx.jpg\ty.jpg\tTRUE\nx.jpg\tz.jpg\tFALSE",
        'Verdict,Note,File B,A\nSame,"a, b",y.jpg,x.jpg\ndifferent,,z.jpg,x.jpg\n1,,,',
        ',a,b,label\n0, "x.jpg" , y.jpg ,yes\n1,x.jpg,z.jpg,no\nExported on Monday',
    ],
)
def test_reads_tables_as_people_save_them(read, text):
    assert read(text) == [("x.jpg", "y.jpg", True), ("x.jpg", "z.jpg", False)]


def test_a_blank_answer_is_kept_apart(read):
    assert read("x.jpg,y.jpg,\nx.jpg,z.jpg,1E+00") == [
        ("x.jpg", "y.jpg", None),
        ("x.jpg", "z.jpg", True),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        ("x.jpg,y.jpg,1\nx.jpg;z.jpg;0", "line 2: expected two photos"),
        ("x.jpg,y.jpg,1\nx.jpg,z.jpg,maybe", "line 2: “maybe”"),
        ("x.jpg,y.jpg,0.7\nx.jpg,z.jpg,1", "line 1: “0.7”"),
        ("x.jpg,y.jpg,1\nx.jpg,z.jpg", "line 2: expected two photos"),
        ('x.jpg,y.jpg,1\n"x.jpg,z.jpg,0\ny.jpg,z.jpg,0', "line 2"),
        ("x.jpg,y.jpg,1".encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_names_the_cause_of_a_refusal(read, content, cause):
    with pytest.raises(PhotoclustError, match=cause):
        read(content)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
@pytest.mark.parametrize(
    "name", ["=1+1.jpg", "a\n=b.jpg", "\udce9t\udce9.jpg", 'a";=b,%41 😀.jpg', "a.jpg "]
)
def test_any_name_comes_back_and_is_inert_in_a_spreadsheet(read, name):
    pairs = [(f"/photos/{name}", "/photos/b.jpg", True)]
    table = as_table(pairs)
    assert read(table) == pairs
    lines = table.decode("utf-8-sig").splitlines()
    assert len(lines) == 2
    assert next(csv.reader(io.StringIO(lines[1])))[0].startswith(("/", "file:"))
