def test_predicted_words_are_paired_with_the_truths_classes(app, write):
    app.open(write("truth,pred\n" + "cat,x\ncat,x\ncat,y\ndog,y\n" * 5))
    if not app.has("Class of x"):
        app.menu("Columns…")
    app.choose("Class of x", "dog", app.dialog())
    app.choose("Class of y", "cat", app.dialog())
    app.click("OK", app.dialog())
    assert app.metric("Accuracy").value == 0.25
