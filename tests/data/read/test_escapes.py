import pytest

from modelacc_gui.data.read import reader
from modelacc_gui.data.table import Source


def read(write, text):
    return reader.read_table(Source(str(write(text))))


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"monitor 27\", black"', 'monitor 27", black'),
        (r'"27\""', '27"'),
        (r'"say \"hi\" now"', 'say "hi" now'),
        (r'"\"a\",\"b\" in C:\\"', '"a","b" in C:\\'),
        ('"C:\\data\\"', "C:\\data\\"),
        (r'"{""a"": ""\""""}"', r'{"a": "\""}'),
    ],
)
def test_a_quote_is_escaped_or_doubled(write, monkeypatch, written, meant, is_large):
    if is_large:
        monkeypatch.setattr(reader, "LARGE_TEXT_BYTES", 0)
    rows = f"a\\b,0,0.25\n{written},1,0.5\nplain,0,0.75\n" * 4
    table = read(write, "title,label,score\n" + rows)
    assert table.column("title").to_list() == ["a\\b", meant, "plain"] * 4
