"""The .modelacc format. Its keys are fixed here, so that the code's names are free to change."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace as changed

from modelacc_gui.data.roles import Input
from modelacc_gui.data.table import Source
from modelacc_gui.errors import InputError
from modelacc_gui.metrics.goals import Goal
from modelacc_gui.review.records import RowNote, ThresholdChoice
from modelacc_gui.review.requirements import Requirement
from modelacc_gui.review.setting import Setting
from modelacc_gui.review.settings import (
    Bookmark,
    BootstrapSettings,
    CalibrationSettings,
    ChooseSettings,
    CompareSettings,
    ConfidenceSettings,
    DatasetSettings,
    DecisionSettings,
    FigureSettings,
    LabSettings,
    MatrixSettings,
    ReportSettings,
    ResidualSettings,
    RowSettings,
    ScopeSettings,
    SegmentSettings,
    Settings,
    TableSettings,
    ThresholdSettings,
    TimeSettings,
    VarianceSettings,
    ViewSettings,
)

FORMAT = "modelacc-review"

VERSION = 2


class _Stamp(Struct):
    format: str
    version: int


class Home(Struct, frozen=True):
    path: str
    fingerprint: str
    """The SHA-256 of that file when this review last read or wrote it."""


class SavedReview(Struct, frozen=True):
    format: str = FORMAT
    version: int = VERSION
    inputs: tuple[Input, ...] = ()
    dataset_files: tuple[Input, ...] = ()
    settings: Settings = msgspec.field(default_factory=Settings)
    decided: tuple[ThresholdChoice, ...] = ()
    """The thresholds that the goals gave, which are what carries over to other data."""
    bookmarks: tuple[Bookmark, ...] = ()
    row_notes: tuple[RowNote, ...] = ()
    home: Home | None = None
    """In an autosaved copy: the file that the review belongs in."""

    @property
    def all_inputs(self) -> list[Input]:
        return [*self.inputs, *self.dataset_files]

    def with_sources(self, move: Callable[[Source], Source]) -> "SavedReview":
        def moved(each: Input) -> Input:
            joins = tuple(changed(join, source=move(join.source)) for join in each.joins)
            return changed(
                each,
                source=move(each.source),
                joins=joins,
                earlier=each.earlier and move(each.earlier),
            )

        inputs = tuple(map(moved, self.inputs))
        files = tuple(map(moved, self.dataset_files))
        return changed(self, inputs=inputs, dataset_files=files)

    def with_paths(self, move: Callable[[str], str]) -> "SavedReview":
        return self.with_sources(lambda s: changed(s, path=move(s.path)) if s.path else s)


SAVED_KEYS: dict[str, Setting[Any]] = {
    "workspace": ViewSettings.workspace,
    "model": ViewSettings.model,
    "positive": ViewSettings.positive,
    "filters": ScopeSettings.filters,
    "cuts": ThresholdSettings.choices,
    "transforms": ThresholdSettings.transforms,
    "beta": ThresholdSettings.beta,
    "cost_fp": ThresholdSettings.cost_fp,
    "cost_fn": ThresholdSettings.cost_fn,
    "baseline": ThresholdSettings.pinned,
    "rounds": BootstrapSettings.rounds,
    "seed": BootstrapSettings.seed,
    "selection": TableSettings.selection,
    "search": TableSettings.search,
    "sort_by": TableSettings.sort_by,
    "descending": TableSettings.descending,
    "shares": MatrixSettings.shares,
    "truth_on_rows": MatrixSettings.truth_on_rows,
    "class_order": MatrixSettings.class_order,
    "mute_diagonal": MatrixSettings.mute_diagonal,
    "residuals_against": ResidualSettings.against,
    "bins": CalibrationSettings.bins,
    "equal_count_bins": CalibrationSettings.equal_count,
    "prevalence": DecisionSettings.prevalence,
    "show_lift": DecisionSettings.show_lift,
    "model_a": CompareSettings.model_a,
    "model_b": CompareSettings.model_b,
    "bands": CompareSettings.bands,
    "partial_low": CompareSettings.partial_low,
    "partial_high": CompareSettings.partial_high,
    "fold_metric": CompareSettings.fold_metric,
    "segment_by": SegmentSettings.by,
    "segment_also_by": SegmentSettings.also_by,
    "segment_metric": SegmentSettings.metric,
    "find_weak": SegmentSettings.find_weak,
    "smallest_segment": SegmentSettings.smallest,
    "complexities": ChooseSettings.complexities,
    "razor_metric": ChooseSettings.metric,
    "margin": ChooseSettings.margin,
    "dataset_column": DatasetSettings.column,
    "dataset_metric": DatasetSettings.metric,
    "lunch_family": DatasetSettings.lunch_family,
    "lunch_size": DatasetSettings.lunch_size,
    "known_noise": VarianceSettings.known_noise,
    "round_group": VarianceSettings.shown,
    "lab_function": LabSettings.function,
    "lab_x": LabSettings.x,
    "lab_y": LabSettings.y,
    "lab_noise": LabSettings.noise,
    "lab_size": LabSettings.size,
    "lab_family": LabSettings.family,
    "lab_level": LabSettings.level,
    "lab_seed": LabSettings.seed,
    "duel_points": LabSettings.duel_points,
    # Since version 2.
    "judge_on": ScopeSettings.judge_on,
    "tune_on": ScopeSettings.tune_on,
    "metric": CompareSettings.metric,
    "listed_metrics": FigureSettings.listed,
    "calibrate_by_class": CalibrationSettings.by_class,
    "report_title": ReportSettings.title,
    "report_author": ReportSettings.author,
    "conclusion": ReportSettings.conclusion,
    "report_chapters": ReportSettings.chapters,
    "requirements": ReportSettings.requirements,
    "current_row": TableSettings.current,
    "inspector": ViewSettings.inspector,
    "tab": ViewSettings.tab,
    "period": TimeSettings.period,
    "reference_period": TimeSettings.reference,
    "drift_period": TimeSettings.shown,
    "time_metric": TimeSettings.metric,
    "series": TimeSettings.series,
    "cost_fp_column": ThresholdSettings.fp_column,
    "cost_fn_column": ThresholdSettings.fn_column,
    "score_bands": DecisionSettings.bands,
    "review_from": DecisionSettings.review_from,
    "cost_review": DecisionSettings.cost_review,
    "fairness": DecisionSettings.fairness,
    "reference": DecisionSettings.reference,
    "abstain_below": ConfidenceSettings.below,
    "abstain_goal": ConfidenceSettings.goal,
    "find_suspect": RowSettings.find_suspect,
    "picture_folder": RowSettings.picture_folder,
    "simpler": ChooseSettings.simpler,
    "resamples": ChooseSettings.resamples,
    "search_across": ChooseSettings.across,
    "search_down": ChooseSettings.down,
    "lab_all_fits": LabSettings.all_fits,
    "lab_two_classes": LabSettings.two_classes,
}


def _settings_as_keys(settings: Settings) -> dict[str, Any]:
    return {key: settings[each] for key, each in SAVED_KEYS.items() if each in settings.values}


def _settings_from_keys(_: type, saved: Any) -> Settings:
    values = {}
    for key, value in msgspec.convert(saved, dict[str, Any]).items():
        setting = SAVED_KEYS.get(key)
        if setting is None:
            continue
        try:
            values[setting] = msgspec.convert(value, setting.kind)
            setting.check(values[setting])
        except (msgspec.ValidationError, InputError) as error:
            raise ValueError(f"the setting '{key}' is unusable: {error}") from None
    return Settings(values)


def encode(document: SavedReview) -> bytes:
    text = msgspec.json.encode(document, enc_hook=_settings_as_keys)
    return msgspec.json.format(text) + b"\n"


def _check(document: SavedReview, name: str) -> None:
    """What no type can say."""
    for source in (source for each in document.all_inputs for source in each.sources):
        if not source.path and source.text is None:
            raise InputError(f"{name} is damaged: one of its tables has no path.")
    views: list[SavedReview | Bookmark] = [document, *document.bookmarks]
    for view in views:
        for rule in view.settings.report.requirements:
            Requirement.parse(rule)
        for choice in (*view.settings.threshold.choices, *view.decided):
            if choice.goal:
                Goal.parse(choice.goal)


def decode(content: bytes, name: str) -> SavedReview:
    try:
        text = content.decode("utf-8-sig")
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != FORMAT:
            raise InputError(f"{name} is not a saved review.")
        if stamp.version > VERSION:
            raise InputError(
                f"{name} was saved by a newer ModelAcc (format {stamp.version}; this one "
                f"reads up to {VERSION}). Update ModelAcc to open it. The file was not changed."
            )
        document = msgspec.json.decode(text, type=SavedReview, dec_hook=_settings_from_keys)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is damaged, or is not a saved review: {error}") from None
    _check(document, name)
    return _from_version_1(document) if document.version == 1 else document


def _from_version_1(document: SavedReview) -> SavedReview:
    """Its splines started at two degrees of freedom, so each level is now one place further on."""

    def migrated(settings: Settings) -> Settings:
        if settings.lab.level is None or settings.lab.family != "spline":
            return settings
        return settings.changed(LabSettings.level.to(settings.lab.level + 1))

    bookmarks = tuple(
        changed(mark, settings=migrated(mark.settings)) for mark in document.bookmarks
    )
    return changed(document, settings=migrated(document.settings), bookmarks=bookmarks)
