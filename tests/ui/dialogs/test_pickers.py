from support import transactions


def test_a_name_with_no_extension_gets_the_usual_one(app, write, tmp_path):
    app.open(write(transactions(300)))
    app.save_as(tmp_path / "meeting")
    assert (tmp_path / "meeting.modelacc").is_file()


def test_a_name_with_another_extension_saves_nothing(app, write, tmp_path):
    app.open(write(transactions(300)))
    app.save_as(tmp_path / "meeting.txt")
    assert app.dialog().text() == "Nothing was saved: the name must end in .modelacc."
    assert not list(tmp_path.glob("meeting*"))
