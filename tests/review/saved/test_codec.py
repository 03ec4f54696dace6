import json

import pytest

from modelacc_gui import InputError
from modelacc_gui.review.saved import codec
from modelacc_gui.review.state.settings import CalibrationSettings, Settings


def decoded(**keys):
    return codec.decode(
        json.dumps({"format": codec.FORMAT, "version": codec.VERSION, **keys}).encode(), "r"
    )


def test_only_what_differs_from_its_default_is_written():
    document = codec.SavedReview(settings=Settings().changed(CalibrationSettings.bins.to(5)))
    assert json.loads(codec.encode(document))["settings"] == {"bins": 5}


def test_a_review_that_an_editor_marked_as_utf_8_opens():
    assert (
        codec.decode(b"\xef\xbb\xbf" + codec.encode(codec.SavedReview()), "r")
        == codec.SavedReview()
    )


def test_an_unknown_setting_is_passed_over():
    assert decoded(settings={"colour": "red", "bins": 7}).settings.calibration.bins == 7


def test_a_pasted_table_needs_no_path():
    assert (
        decoded(inputs=[{"source": {"text": "a"}}]).with_paths(str.upper).inputs[0].source.text
        == "a"
    )


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"settings": {"requirements": ["recall"]}}, "not a requirement"),
        ({"decided": [{"model": "m", "positive": "1", "goal": "win"}]}, "not a goal"),
        (
            {"bookmarks": [{"title": "", "note": "", "settings": {"requirements": ["x"]}}]},
            "not a requirement",
        ),
        ({"settings": {"bins": "many"}}, "'bins' is unusable"),
    ],
)
def test_what_could_not_have_been_saved_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        decoded(**keys)


@pytest.mark.parametrize("content", [b"\xff\xfe", b"{", b"[]"])
def test_other_files_are_called_damaged(content):
    with pytest.raises(InputError, match="damaged"):
        codec.decode(content, "r")
