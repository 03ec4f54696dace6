"""Finding the header among the first rows."""

import pytest
from table_support import mentions

from modelacc_gui.data.read import reader
from modelacc_gui.data.read.header import find_header
from modelacc_gui.data.table import Source

BODY = [[f"r{n}", "cat" if n % 3 else "dog", f"0.{n + 11}", f"{n * 7}.5"] for n in range(12)]
NAMES = ["case", "kind", "height", "mass"]


def header_of(*lines, body=BODY):
    return find_header([*(line.split(",") if line else [] for line in lines), *body])


@pytest.mark.parametrize(
    ("above", "skipped"),
    [
        ([], 0),
        (["Results"], 1),
        (["Results of March,,,"], 1),
        (["Results", "", "by,Ann"], 2),
        (["a,b,c,d", ""], 1),
        (["made,by,Ann,", ""], 1),
    ],
)
def test_lines_above_the_header_are_skipped(above, skipped):
    found = header_of(*above, ",".join(NAMES))
    assert (found.names, found.first_data_row) == (NAMES, len(above) + 1)
    assert [mentions(note, skipped, "above") for note in found.notes] == [True] * bool(skipped)


@pytest.mark.parametrize(
    "below",
    [[",,(cm),[kg]"], ["str,str,f64,f64", "---,---,---,---"], [",,metres,grams"], ["", ",,%,$"]],
)
def test_units_below_the_header_are_skipped(below):
    found = header_of(",".join(NAMES), *below)
    assert (found.names, found.first_data_row) == (NAMES, len(below) + 1)
    assert mentions(found.notes[0], len(list(filter(None, below))), "units")


@pytest.mark.parametrize(
    "first", ["r,cat,oops,1.5", "r,owl,0.5,1.5", "r,cat,,", "r,owl,x1,x2", "", "r,,oops,"]
)
def test_an_odd_first_row_is_still_data(first):
    found = header_of(",".join(NAMES), first)
    assert (found.names, found.first_data_row, found.notes) == (NAMES, 1, ())


def test_a_blank_row_below_the_units_is_left_to_the_reader():
    assert header_of(",".join(NAMES), ",,(cm),[kg]", "", "").first_data_row == 2


def test_rows_of_lists_are_no_units():
    assert (
        find_header(
            [["y_true", "y_pred"], ["[1]", "[2]"], ["[]", "[1]"], ["[3]", "(4)"]]
        ).first_data_row
        == 1
    )


def test_known_names_beat_a_fuller_row():
    assert header_of("a,b,c,d", ",y_true,score,").names[1:3] == ["y_true", "score"]


def test_of_two_like_rows_the_first_is_the_header():
    assert header_of("a,b,c,d", "e,f,g,h").names == list("abcd")


@pytest.mark.parametrize(("above", "first"), [([], 0), (["Results", ""], 2)])
def test_without_a_header_columns_are_numbered(above, first):
    found = header_of(*above)
    assert (found.names, found.cells, found.first_data_row, len(found.notes)) == (
        list("0123"),
        (),
        first,
        1 + bool(above),
    )


@pytest.mark.parametrize(
    ("line", "last", "first"),
    [("0,1", "0.5", 1), (",0,1", "1", 1), ("0,1", "1", 0), ("0,2", "0.5", 0), ("0", "0.5", 0)],
)
def test_pandas_numbering_is_a_header_unless_it_could_be_data(line, last, first):
    body = [[*[str(n % 2)] * line.count(","), last] for n in range(8)]
    assert header_of(line, body=body).first_data_row == first


@pytest.mark.parametrize("line", ["animal,0,1,2", "animal,10,20,30"])
def test_classes_or_rounds_may_be_numbers(line):
    body = [[str(n % 3), "0.2", f"0.{n}", "0.5"] for n in range(9)]
    assert header_of(line, body=body).names == line.split(",")


def test_free_text_has_its_first_row_for_a_header():
    assert find_header([["first", "second"], *([f"a{n}", f"b{n}"] for n in range(5))]).names == [
        "first",
        "second",
    ]


def test_a_header_that_comes_again_is_still_the_header():
    rows = [["y_true", "y_pred"], *[["cat", "dog"]] * 5] * 3
    assert (find_header(rows).names, find_header(rows).first_data_row) == (rows[0], 1)


def test_numpys_comment_mark_is_no_column():
    assert header_of("#," + ",".join(NAMES)).names == NAMES


def test_rs_row_names_get_a_column():
    assert header_of(",".join(NAMES[1:])).names == ["unnamed 1", *NAMES[1:]]


def test_repeated_first_cells_are_no_row_names():
    assert header_of("kind,height", body=[row[1:] for row in BODY]).names == ["kind", "height"]


@pytest.mark.parametrize(
    "lines",
    [
        [",".join(NAMES), "string,discrete,continuous,continuous", ",class,,"],
        [",".join(NAMES), "s,d,c,c", "meta,c,,"],
        ["mS#case,cD#kind,C#height,mass"],
    ],
)
def test_orange_marks_its_class(lines):
    found = header_of(*lines)
    assert (found.names, found.first_data_row, found.marked_truth) == (NAMES, len(lines), "kind")


def test_classes_that_look_like_oranges_types_are_data():
    assert (
        find_header(
            [["y_true", "y_pred"], ["c", "d"], ["c", "c"], ["d", "c"], ["c", "d"]]
        ).first_data_row
        == 1
    )


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_a_tiny_table_has_its_header(rows):
    assert header_of(",".join(NAMES), body=BODY[:rows]).names == NAMES


def read(write, text):
    return reader.read_table(Source(str(write(text))))


@pytest.mark.parametrize("first", ["Ghent,train,True,0.8", "Target,test,False,0.8"])
@pytest.mark.parametrize("header", ["city,split,churned,xgb\n", "Results\n\ncity,split,gone,xgb\n"])
def test_a_first_row_with_a_columns_name_in_it_is_data(write, header, first):
    body = "Lyon,test,True,0.7\nNice,train,False,0.2\nLyon,test,False,0.4\n" * 9
    table = read(write, f"{header}{first}\n{body}")
    assert (table.columns[0], len(table)) == ("city", 28)


def test_without_a_header_a_first_true_is_data(write):
    body = "Lyon,True,0.7\nNice,False,0.2\nLyon,False,0.4\n" * 9
    assert len(read(write, "Ghent,True,0.8\n" + body)) == 28


@pytest.mark.parametrize("blank", ["", ",,,"])
def test_a_blank_row_between_a_title_and_the_data_is_no_header(blank):
    found = header_of("Results", blank)
    assert (found.cells, found.first_data_row) == ((), 2)


@pytest.mark.parametrize(
    ("line", "is_header"),
    [
        ("first,second,,", True),
        ("first,second,third", True),
        ("first,second", False),
        ("first,,,", False),
        (",,,last", False),
    ],
)
def test_a_header_names_half_the_columns_at_least(line, is_header):
    assert (
        bool(header_of(line, body=[[str(n % 2), "0.5", f"{n}.5", "7"] for n in range(9)]).cells)
        == is_header
    )


@pytest.mark.parametrize(
    ("line", "is_header"),
    [
        ("first,second,third,0.5", True),
        ("first,second,0.5,0.5", False),
        ("first,0.5,0.5,0.5", False),
        ("y_true,0.5,0.5,0.5", True),
    ],
)
def test_a_header_has_more_words_than_numbers_unless_one_is_known(line, is_header):
    assert (
        bool(header_of(line, body=[[str(n % 2), "0.5", f"{n}.5", "7"] for n in range(9)]).cells)
        == is_header
    )


def test_the_header_nearest_a_gap_wins_wherever_it_is():
    assert header_of("a,b,c,d", "e,f,g,h", "", "i,j,k,l", "aa,bb,cc,dd").names == list("ijkl")


def test_one_column_has_its_header():
    assert header_of("height", body=[[row[2]] for row in BODY]).names == ["height"]


def test_one_word_in_one_column_of_numbers_is_no_row_of_units():
    assert header_of("kind,height", "owl,oops", body=[row[1:3] for row in BODY]).first_data_row == 1


def test_oranges_three_rows_alone_are_a_header():
    assert find_header([["a", "b"], ["discrete", "continuous"], ["class", ""]]).first_data_row == 3


def test_a_column_may_be_called_by_the_comment_mark():
    assert header_of("#,kind,height,mass").names == ["#", *NAMES[1:]]


@pytest.mark.parametrize("first", ["!", "case"])
def test_only_the_comment_mark_is_dropped_from_a_longer_header(first):
    assert header_of(f"{first},a,b,c,d").names == [first, *"abcd"]


@pytest.mark.parametrize("names", [["a", "b", "c", "d"], ["a", "b", "c", "d", "e"]])
def test_a_full_header_gets_no_column_for_row_names(names):
    assert header_of(",".join(names)).names == names


@pytest.mark.parametrize(("distinct", "is_data"), [(2, True), (5, True), (8, False)])
def test_a_first_row_of_labels_is_data_only_if_they_come_again(distinct, is_data):
    rows = [[f"w{n % distinct}", f"v{n % distinct}"] for n in range(12)]
    assert (find_header(rows).first_data_row == 0) == is_data


@pytest.mark.parametrize("titles", [0, 1, 2, 3])
@pytest.mark.parametrize("units", [0, 1, 2])
def test_the_notes_count_the_lines_on_either_side(titles, units):
    found = header_of(*["Results"] * titles, ",".join(NAMES), *[",,(cm),[kg]"] * units)
    assert found.first_data_row == titles + 1 + units
    assert [int(note.split()[1]) for note in found.notes] == list(filter(None, [titles, units]))


@pytest.mark.parametrize(("corner", "first_data_row"), [("", 1), ("pear", 0)])
def test_numbers_beside_an_empty_corner_are_a_header(corner, first_data_row):
    body = [[name, ".8", ".7", ".6"] for name in ("fig", "lime", "plum")]
    assert header_of(f"{corner},0.2,0.4,0.6", body=body).first_data_row == first_data_row


def test_a_role_word_among_free_texts_does_not_make_a_header():
    body = [[f"task {n}", f"A{n}", f"B{n}"] for n in range(5)]
    assert (
        header_of(
            "Task,Actual Tool,Predicted Tool", "name a disk,LABEL,VOL", body=body
        ).first_data_row
        == 1
    )
