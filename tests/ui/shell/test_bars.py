import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QMenu, QToolBar, QToolButton
from reviews import CASES, reviewing
from support import transactions

from modelacc_gui.review.state.records import Condition
from modelacc_gui.review.state.settings import ScopeSettings, ViewSettings
from modelacc_gui.ui.shell.bars import NoticeBar, ReviewBar

FRAME = transactions(400)


def test_the_first_screen_opens_with_how_well_the_model_does(app, write):
    app.open(write("truth,score\n1,0.9\n0,0.6\n1,0.4\n0,0.2\n0,0.1\n"))
    app.type("Threshold", "0.3", app.dock("threshold"))
    assert app.lead == "score finds 100% of the rows with truth = 1 by flagging 60% of all rows."


def test_the_lead_fills_its_strip_in_small_type_and_large(app, write):
    app.open(write(FRAME))
    label = app.window.findChild(QLabel, "lead")
    heights = []
    for _ in range(2):
        assert label.width() > 0.9 * app.window.width()
        assert label.visibleRegion().boundingRect().height() >= label.fontMetrics().height()
        heights.append(label.height())
        app.press(Qt.Key.Key_F11)
    assert heights[1] > heights[0]


def test_a_new_lead_does_not_lay_out_the_window(app, write):
    class Listener(QObject):
        def eventFilter(self, watched, event):
            heard.append(event.type())
            return False

    heard = []
    app.open(write(FRAME))
    before = app.lead
    strip = app.window.findChild(QToolBar, "lead_bar")
    strip.installEventFilter(Listener(strip))
    app.type("Threshold", "0.123", app.dock("threshold"))
    assert app.lead != before
    assert QEvent.Type.LayoutRequest not in heard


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


@pytest.fixture
def bar(stage):
    stage.window.resize(1900, 100)
    actions = {
        name: QAction(name, stage.window) for name in ("filter", "columns", "save", "report")
    }
    return stage.put(ReviewBar(stage.engine, actions, QMenu(stage.window)))


def buttons(bar):
    return [each for each in bar.findChildren(QToolButton) if each.isVisible() and each.text()]


def chips(bar):
    return [each for each in buttons(bar) if each.accessibleName() == "Clear the filter"]


def filtered(stage, count):
    filters = tuple(Condition("case_id", (f"k{n}",), negated=True) for n in range(count))
    stage.change(ScopeSettings.filters.to(filters))
    return filters


def test_long_names_that_differ_at_the_end_stay_apart(stage, bar):
    stem = "score_of_the_gradient_boosted_trees_with_depth_"
    scores = {f"{stem}4": CASES["score_a"], f"{stem}8": CASES["score_b"]}
    stage.hold(reviewing({"y_true": CASES["y_true"], **scores}))
    picker = stage.widget("Model")
    assert [picker.itemText(n)[-7:] for n in range(picker.count())] == ["depth_4", "depth_8"]


@pytest.mark.parametrize(
    ("columns", "offered"),
    [
        (CASES, {"Model", "Positive class", "filter"}),
        ({"y_true": CASES["y_true"], "score": CASES["score_a"]}, {"Positive class"}),
        ({"actual": CASES["amount"], "predicted": CASES["amount"][::-1]}, set()),
        (
            CASES | {"split": ["train", "test"] * 4},
            {"Model", "Positive class", "filter", "Judged rows"},
        ),
    ],
)
def test_it_offers_only_the_choices_that_the_file_has(stage, bar, columns, offered):
    stage.hold(reviewing(columns))
    assert set(stage.controls()) == offered | {"columns", "save", "report"}


def test_the_lab_has_none_of_the_reviews_choices(stage, bar):
    stage.change(ViewSettings.workspace.to("lab"))
    assert set(stage.controls()) == {"save", "report"}


def test_a_click_on_a_button_leaves_the_focus_where_it_was(bar):
    assert {each.focusPolicy() for each in buttons(bar)} == {Qt.FocusPolicy.TabFocus}
    assert not bar.isMovable() and not bar.toggleViewAction().isVisible()


@pytest.mark.parametrize(("count", "shown"), [(0, 0), (1, 1), (3, 3), (4, 4), (6, 4)])
def test_each_filter_has_a_chip_until_there_are_four(stage, bar, count, shown):
    filtered(stage, count)
    assert len(chips(bar)) == shown


@pytest.mark.parametrize(("chip", "kept"), [(0, "1234"), (1, "0234"), (2, "0134"), (3, "012")])
def test_a_chip_clears_its_own_filter_and_the_last_all_the_rest(stage, bar, chip, kept):
    filters = filtered(stage, 5)
    chips(bar)[chip].click()
    assert stage.review.settings.scope.filters == tuple(filters[int(n)] for n in kept)


@pytest.mark.parametrize(("count", "length"), [(1, 44), (2, 22), (3, 14), (5, 11)])
def test_the_chips_share_one_length_and_say_all_in_their_tips(stage, bar, count, length):
    long = [Condition("region", (f"{n}" * 60,), negated=True) for n in range(count)]
    stage.change(ScopeSettings.filters.to(tuple(long)))
    assert {len(chip.text().removesuffix("  ✕")) for chip in chips(bar)} == {length}
    assert "0" * 50 in chips(bar)[0].toolTip()


@pytest.fixture
def notices(stage):
    return stage.put(NoticeBar())


def said(notices):
    return notices.findChild(QLabel).text() if notices.isVisible() else None


def test_news_takes_the_place_of_earlier_news(stage, notices):
    assert said(notices) is None
    notices.post("old", {"Undo": print})
    notices.post("new")
    stage.settle()
    assert (said(notices), [each.text() for each in buttons(notices)]) == ("new", ["Dismiss"])
    stage.click("Dismiss")
    assert said(notices) is None


def test_a_standing_notice_waits_behind_later_ones_and_is_not_repeated(notices):
    notices.post("disk full", topic="autosave")
    notices.post("second", topic="other")
    notices.post("news")
    notices.post("disk still full", topic="autosave")
    seen = [said(notices)]
    for topic in ("", "other", "autosave"):
        notices.withdraw(topic)
        seen.append(said(notices))
    assert seen == ["news", "second", "disk full", None]


def test_an_offer_is_taken_up_once(stage, notices):
    taken = []
    notices.post("changed", {"Reload": lambda: taken.append(said(notices))})
    stage.settle()
    stage.click("Reload")
    assert taken == [None]
