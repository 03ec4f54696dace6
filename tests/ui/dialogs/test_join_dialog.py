from support import transactions


def test_the_truth_and_another_model_come_from_other_files(app, write):
    frame = transactions(300)
    app.open(write(frame.select("txn_id", "score_a")))
    app.click("Join Another File…", app.dialog())
    app.pick_file(write(frame.select("txn_id", "y_true").reverse().head(290), "truth.csv"))
    app.click("OK", app.dialog())
    app.click("OK", app.dialog())
    app.menu("Add a Model's File…")
    app.pick_file(write(frame.select("txn_id", "score_b").reverse(), "b.csv"))
    assert app.review.data.values_of("score_b").tolist() == frame["score_b"][10:].to_list()
    app.click("10 left out")
    assert app.column("Why left out") == ["'y_true' is missing"] * 10


def test_rows_can_be_matched_by_their_order(app, write):
    frame = transactions(300)
    app.open(write(frame.select("score_a", "region")))
    app.click("Join Another File…", app.dialog())
    app.pick_file(write(frame.select("y_true"), "truth.csv"))
    app.choose("Match rows by", "Their order", app.dialog())
    app.click("OK", app.dialog())
    app.click("OK", app.dialog())
    assert app.column("y_true") == frame["y_true"].cast(str).to_list()
