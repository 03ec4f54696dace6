import polars as pl
from support import transactions

FRAME = transactions(400)


def test_the_first_screen_opens_with_how_well_the_model_does(app, write):
    app.open(write("truth,score\n1,0.9\n0,0.6\n1,0.4\n0,0.2\n0,0.1\n"))
    app.type("Threshold", "0.3", app.dock("threshold"))
    assert app.lead == "score finds 100% of the rows with truth = 1 by flagging 60% of all rows."


def test_a_page_whose_dock_gives_the_answer_has_no_lead(app, write):
    app.open(write(FRAME))
    app.go_to("Decide")
    assert app.lead is None


def test_bookmarks_are_offered_once_there_is_one(app, write):
    app.open(write(FRAME))
    assert not app.has("Bookmarks ")
    app.bookmark("first")
    app.settle()
    assert app.has("Bookmarks ")


def test_long_names_that_differ_at_the_end_stay_apart(app, write):
    stem = "score_of_the_gradient_boosted_trees_with_depth_"
    app.open(
        write(
            FRAME.select(
                "y_true", pl.col("score_a").alias(f"{stem}4"), pl.col("score_b").alias(f"{stem}8")
            )
        )
    )
    picker = app.widget("Model")
    assert [picker.itemText(n)[-7:] for n in range(picker.count())] == ["depth_4", "depth_8"]
