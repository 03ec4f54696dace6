from support import transactions

FRAME = transactions(400)


def inspected(app):
    return {name.text: cell.text for name, cell in app.dock("inspector").panel.behind.rows}


def test_it_leaves_a_row_that_the_table_no_longer_lists(app, write):
    app.open(write(FRAME))
    app.go_to("Errors", "Rows")
    app.click_row(app.table, 2)
    app.choose("Rows in the table", "All right")
    app.click_row(app.table, 1)
    wanted = app.column("txn_id")[5]
    app.type("Search the table", wanted, enter=False)
    app.bot.waitUntil(lambda: app.table.model().rowCount() == 1)
    app.settle()
    assert inspected(app)["txn_id"] == wanted
