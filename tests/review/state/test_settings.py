import math

import pytest

from modelacc_gui import InputError
from modelacc_gui.review.state.declaration import Setting, SettingGroup
from modelacc_gui.review.state.settings import (
    FACTS,
    SETTINGS,
    BootstrapSettings,
    CalibrationSettings,
    ChooseSettings,
    ConfidenceSettings,
    DatasetSettings,
    DecisionSettings,
    LabSettings,
    MatrixSettings,
    ReportSettings,
    SegmentSettings,
    Settings,
    ThresholdSettings,
    ViewSettings,
)


def test_every_declared_setting_has_a_saved_key_of_its_own():
    declared = [
        each
        for group in SettingGroup.__subclasses__()
        for each in vars(group).values()
        if isinstance(each, Setting)
    ]
    assert sorted(each.key for each in declared) == sorted({each.key for each in SETTINGS})


def test_the_defaults_are_those_that_saved_reviews_leave_out():
    """A review saves only what differs, so a changed default would change every saved review."""
    stated = {
        each.key: each.default for each in SETTINGS if each.default not in (None, "", (), {}, False)
    }
    assert stated == {
        "beta": 1,
        "cost_fp": 1,
        "cost_fn": 1,
        "shares": "truth",
        "truth_on_rows": True,
        "class_order": "name",
        "bins": 10,
        "equal_count_bins": True,
        "partial_high": 0.1,
        "smallest_segment": 30,
        "lunch_family": "one-input",
        "lunch_size": 4,
        "lab_function": "curved",
        "lab_noise": 0.4,
        "lab_size": 40,
        "lab_family": "spline",
        "depth": 10,
        "report_pages": 6,
    }


@pytest.mark.parametrize(
    ("setting", "low", "high"),
    [
        (ThresholdSettings.beta, 1e-6, 1e6),
        (ThresholdSettings.cost_fn, 0, 1e15),
        (BootstrapSettings.rounds, 0, 100_000),
        (BootstrapSettings.seed, 0, 2**63),
        (CalibrationSettings.bins, 2, 100),
        (ConfidenceSettings.below, 0, 1),
        (DecisionSettings.bands, 2, 1000),
        (DecisionSettings.prevalence, 1e-9, 1 - 1e-9),
        (ChooseSettings.margin, 0, 1e300),
        (ChooseSettings.resamples, 2, 10_000),
        (SegmentSettings.smallest, 1, 1e9),
        (DatasetSettings.lunch_size, 1, 7),
        (LabSettings.size, 10, 300),
    ],
    ids=lambda each: getattr(each, "key", ""),
)
def test_a_value_is_refused_just_past_its_limits(setting, low, high):
    for value in (low, high):
        assert setting.to(value).checked().values == {setting: value}
    for value in (math.nextafter(low, -math.inf), math.nextafter(high, math.inf), math.nan):
        with pytest.raises(InputError, match="must be from"):
            setting.to(value).checked()


def test_a_value_at_its_default_is_not_held():
    settings = Settings().changed(CalibrationSettings.bins.to(5))
    assert (settings.calibration.bins, settings != Settings()) == (5, True)
    assert settings.changed(CalibrationSettings.bins.to(10)) == Settings()


def test_the_later_of_two_changes_wins():
    change = CalibrationSettings.bins.to(5) | CalibrationSettings.bins.to(7)
    assert Settings().changed(change)[CalibrationSettings.bins] == 7


@pytest.mark.parametrize(
    ("setting", "changes_figures", "is_decided"),
    [
        (ViewSettings.workspace, False, False),
        (MatrixSettings.shares, False, False),
        (CalibrationSettings.bins, True, False),
        (ThresholdSettings.choices, True, True),
        (ReportSettings.conclusion, True, True),
    ],
)
def test_a_setting_knows_how_much_it_matters(setting, changes_figures, is_decided):
    assert (setting.changes_figures, setting.is_decided) == (changes_figures, is_decided)


def test_no_bookmark_puts_back_what_is_about_the_whole_review():
    keys = {
        "report_title",
        "report_author",
        "conclusion",
        "report_chapters",
        "report_pages",
        "requirements",
        "require_each",
        "picture_folder",
    }
    assert {each.key for each in FACTS} == keys


def test_a_setting_without_a_title_goes_by_its_name():
    assert (ThresholdSettings.beta.title, ThresholdSettings.cost_fn.title) == (
        "beta",
        "The cost of a miss",
    )
