def test_a_note_is_kept_without_its_margins(opened):
    opened.note(3, "  looks wrong ")
    assert [note.text for note in opened.review.row_notes] == ["looks wrong"]


def test_a_cancelled_note_is_not_kept(opened):
    opened.click("Cancel", opened.begin_note(3, "never mind"))
    assert not opened.review.row_notes


def test_a_bookmark_with_no_title_gets_one(opened):
    opened.bookmark("  ")
    assert [mark.title for mark in opened.review.bookmarks] == ["Untitled"]
