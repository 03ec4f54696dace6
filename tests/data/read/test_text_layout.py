"""The separator and the header, from the first lines."""

import polars as pl
import pytest

from modelacc_gui.data.read.text_layout import layout_of
from modelacc_gui.errors import InputError, NoRows, NotText


def layout(text):
    return layout_of(iter(text.splitlines(keepends=True)), "a.csv")


@pytest.mark.parametrize(
    ("text", "separator", "is_regular"),
    [
        ("y;p\n1;0,5\n0;0,25\n", ";", True),
        ("y\tp\n1\t0,5\n0\t0,25\n", "\t", True),
        ("y|p\n1|0.5\n", "|", True),
        ("y p\n1  0,5\n0 0,25\n", " ", False),
        ("y, p\n1, 0.5\n0, 0.2\n", ",", True),
        ("p\n0.5\n0.2\n", ",", True),
        ("sep=§\ny§p\n1§0.5\n", "§", False),
        ("y,p\r1,0.5\r", ",", False),
        ('y, p\n1, "0.5"\n', ",", False),
        ("my y,p\nbig cat,0.5\nold dog,0.2\n", ",", True),
        ("a;b\nc;d\ny,p\n1,0.5\n0,0.2\n", ",", True),
        ("y,p;q\n1,2\n3,4\n5,6;7\n8;9\n", ",", True),
    ],
)
def test_the_separator_is_the_one_that_splits_rows_alike(text, separator, is_regular):
    assert (layout(text).separator, layout(text).is_regular) == (separator, is_regular)


def test_skipped_lines_count_breaks_within_the_header():
    found = layout('Title\ny_true,"my\nscore"\n1,0.5\n0\n1,0.2\n')
    assert (found.skipped, found.first_cells("my score")) == (3, ["0.5", "0.2"])


@pytest.mark.parametrize(
    ("distinct", "dtype"),
    [(1, pl.Categorical), (3, pl.Categorical), (4, pl.String), (12, pl.String)],
)
def test_cells_that_come_again_are_held_once(distinct, dtype):
    assert (
        layout("y_true,score\n" + "".join(f"{n % distinct},0.5\n" for n in range(12))).text_schema[
            "y_true"
        ]
        == dtype
    )


@pytest.mark.parametrize(("width", "lines"), [(2, 300), (200, 150), (1500, 30)])
def test_fewer_lines_of_a_wide_table_are_looked_at(width, lines):
    remaining = iter(
        [",".join(f"c{n}" for n in range(width)) + "\n", *[",".join(["1"] * width) + "\n"] * 309]
    )
    layout_of(remaining, "a.csv")
    assert len(list(remaining)) == 310 - lines


def test_an_unquoted_decimal_comma_is_not_taken_for_row_names():
    with pytest.raises(InputError, match="Line 3 has 3 cells but the table has 2 columns"):
        layout("Title\ny_true,score\na,0,5\nb,0,25\n")


@pytest.mark.parametrize(
    "text",
    [
        '"y_true","score"\n1,0,5\n2,1,25\n',
        "y_true,score\na,0,0.5\nb,1,0.2\n",
        "y_true;score\n1;0;5\n2;1;25\n",
    ],
)
def test_rs_row_names_are_a_column(text):
    assert layout(text).header.names == ["unnamed 1", "y_true", "score"]


@pytest.mark.parametrize(
    ("text", "error"), [("y\0,\0p\0\n", NotText), ("", NoRows), (",\n \n", NoRows)]
)
def test_what_is_no_text_table_is_refused(text, error):
    with pytest.raises(error):
        layout(text)


@pytest.mark.parametrize(
    "text", ["y_true,score\0\0\n", "y_true,score\n" + "1,0.5\0\n" * 4 + "0,0.2\0\0\n"]
)
def test_a_few_stray_zero_bytes_are_borne(text):
    assert layout(text).width == 2


@pytest.mark.parametrize("titles", [0, 1, 2, 3])
@pytest.mark.parametrize(("quote", "is_refused"), [('"', False), ("", True)])
def test_only_the_headers_own_quotes_speak_of_r(titles, quote, is_refused):
    text = (
        "Title\n" * titles
        + f"{quote}y_true{quote},score\n"
        + "".join(f"r{n},0,{n}5\n" for n in range(8))
    )
    if is_refused:
        with pytest.raises(InputError, match=f"Line {titles + 2} "):
            layout(text)
    else:
        assert layout(text).width == 3


def test_commas_in_cells_of_many_lines_are_no_separators():
    row = '1;"Vectorizer(a=1, b=2,\n c=3, d=4,\n e=5, f=6,\n g=7, h=8,\n i=9)";0.7\n'
    assert layout("id;step;accuracy\n" + 40 * row).separator == ";"
