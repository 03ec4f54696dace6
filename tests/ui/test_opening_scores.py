"""Tables of scores, opened in the window."""


def test_means_alone_are_drawn_as_a_curve(app, write):
    app.open(write("degree,cv_mse\n5,18.9\n1,24.2\n7,21.0\n2,19.2\n"))
    curve = next(m for m in app.dock("validation").panel.plots[0].legend if m.label == "Test")
    assert curve.y.tolist() == [24.2, 19.2, 18.9, 21.0]


def test_a_typed_margin_chooses_among_means_alone(app, write):
    app.open(write("degree,cv_mse\n5,18.9\n1,24.2\n7,21.0\n2,19.2\n"))
    app.type("Margin", "0.5")
    assert app.dock("validation").panel.answer == "Choose degree 2."


def test_seeds_of_equal_length_are_averaged_unasked(app, write):
    app.open(write("seed,epoch,val_loss\n1,0,.8\n2,0,.6\n2,1,.3\n1,1,.5\n"))
    assert "val_loss 0.4" in app.dock("learning").panel.answer


def test_named_runs_are_averaged_once_their_column_is_the_fold(app, write):
    app.open(write("site,epoch,val_loss\na,0,.8\nb,0,.6\nb,1,.3\na,1,.5\n"))
    app.menu("Columns…")
    app.give_role("site", "Fold")
    app.click("OK", app.dialog())
    assert "val_loss 0.4" in app.dock("learning").panel.answer
