import pytest
from table_support import cells_of, text_table

from modelacc_gui.errors import InputError

HEAD = "% about\n@relation r\n@ATTRIBUTE 'my y' {a,b}\n@attribute p real\n@data\n"


def test_cells_lose_their_quotes_or_comments():
    table = text_table(HEAD + "'it\\'s, 5%' , 0.5 % sure\n\n\"b, c\" ?\na,\n")
    assert cells_of(table) == {"my y": ["it's, 5%", "b, c", "a"], "p": ["0.5", "?", ""]}
    assert [table.locate(row, "p") for row in range(3)] == ["line 6", "line 8", "line 9"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("a", "Line 8 has 1 cells"), ("a,1,2", "Line 8 has 3 cells"), ("{0 a}", "sparse")],
)
def test_an_odd_line_is_refused(line, cause):
    with pytest.raises(InputError, match=cause):
        text_table(f"{HEAD}a,1\nb,2\n{line}\n")
