from modelacc_gui.cli.commands import app
from modelacc_gui.cli.listing import listing_only


def test_the_quick_list_names_the_commands_that_exist():
    assert list(listing_only().commands) == list(app.commands)
