"""Parsing blocks on several cores."""

from modelacc_gui.data.read.side_by_side import side_by_side


def test_results_keep_the_order_of_the_blocks_and_every_block_ends_its_line():
    blocks = [f"{n}\n".encode() for n in range(50)] + [b"last"]
    assert list(side_by_side(bytes.upper, blocks)) == [*blocks[:-1], b"LAST\n"]


def test_only_a_few_blocks_are_read_ahead():
    blocks = iter([b"row\n"] * 100)
    next(side_by_side(len, blocks))
    assert len(list(blocks)) >= 95
