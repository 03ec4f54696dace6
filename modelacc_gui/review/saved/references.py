"""Following the models, columns and parts that settings name, when the data changes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from modelacc_gui.data.table import name_key
from modelacc_gui.data.tables.predictions import Predictions
from modelacc_gui.errors import InputError, Remedy
from modelacc_gui.records import replace
from modelacc_gui.review.state.amended import RECALIBRATED
from modelacc_gui.review.state.declaration import Setting, Subject
from modelacc_gui.review.state.records import Condition, PinnedPoint, ScoreReading, ThresholdChoice
from modelacc_gui.review.state.settings import Settings, ThresholdSettings

Reference = tuple[Subject, str]
Renames = Mapping[Reference, str | None]
"""What each name is now. None lets go of whatever refers to it."""
NO_RENAMES: Renames = {}


class Lost(Struct, frozen=True):
    """A name that a decision depends on, and that the data no longer has."""

    reference: Reference
    decision: str
    candidates: tuple[str, ...]

    @property
    def sentence(self) -> str:
        subject, name = self.reference
        return f"{self.decision} refers to the {subject} '{name}', which this data does not have."


class Unmatched(InputError):
    """Some names are gone, and only the user can say what they have become."""

    def __init__(self, lost: Sequence[Lost]) -> None:
        advice = "Use the former name, or open the review in the window and say what it has become."
        super().__init__(" ".join(each.sentence for each in lost), Remedy(advice))
        self.lost = lost


def _renamed(value: Any, rename: Callable[[str], str | None]) -> Any:
    """A setting's value with each name in it replaced. None if it is let go."""
    match value:
        case str():
            return rename(value)
        case dict():
            pairs = [(rename(name), each) for name, each in value.items()]
            return {name: each for name, each in pairs if name is not None}
        case tuple():
            entries = [_renamed(each, rename) for each in value]
            return tuple(each for each in entries if each is not None)
        case Condition():
            column = rename(value.column)
            return None if column is None else replace(value, column=column)
        case ThresholdChoice():
            model = rename(value.model)
            return None if model is None else replace(value, model=model)
        case PinnedPoint():
            cut = _renamed(value.cut, rename)
            return None if cut is None else replace(value, cut=cut)
    return value


def references_in(settings: Settings) -> list[tuple[Setting[Any], Reference]]:
    found = []
    for setting, value in settings.values.items():
        if setting.refers_to is None:
            continue
        names: list[str] = []
        _renamed(value, names.append)
        found += [(setting, (setting.refers_to, name)) for name in names if name]
    return found


def followed(settings: Settings, renames: Renames) -> Settings:
    def follow(setting: Setting[Any], value: object) -> object:
        subject = setting.refers_to
        if subject is None:
            return value
        return _renamed(value, lambda name: renames.get((subject, name), name))

    return Settings({each: follow(each, value) for each, value in settings.values.items()})


def _names_in(data: Predictions, subject: Subject) -> tuple[str, ...]:
    if subject == "model":
        return data.names
    if subject == "part":
        return data.split.in_order if data.split else ()
    return tuple(data.table.columns)


def _is_within(short: str, long: str) -> bool:
    """Whether a name stands whole in another: score_a does in score_a_v2, not in score_ab."""
    pattern = rf"(?<![^\W_]){re.escape(short.casefold())}(?![^\W_])"
    return re.search(pattern, long.casefold()) is not None


def _model_renames(gone: list[str], come: list[str], were_chosen: bool) -> dict[str, str]:
    """The models' new names, where these are beyond doubt. Their order in the file says nothing."""
    if were_chosen and len(gone) == len(come) == 1:
        return {gone[0]: come[0]}
    pairs = [
        (old, new) for old in gone for new in come if _is_within(old, new) or _is_within(new, old)
    ]
    olds = [old for old, _ in pairs]
    news = [new for _, new in pairs]
    return {old: new for old, new in pairs if olds.count(old) == news.count(new) == 1}


def _is_at_stake(settings: Settings, setting: Setting[Any], name: str) -> bool:
    """Saving records how every model is read, but most are read as anyone would."""
    if setting is not ThresholdSettings.readings:
        return setting.is_decided
    reading: ScoreReading = settings.threshold.readings[name]
    return reading.is_reversed or reading.scale == "logit"


def renames_to(
    data: Predictions,
    views: Sequence[Settings],
    former_models: Iterable[str],
    answers: Renames,
) -> Renames:
    """Find what the names in a review's views have become.

    For the names in all the views, of which the first is the review's own. `former_models` are
    those that were named as columns. Raises `Unmatched` rather than lose one of the review's own
    decisions. A bookmark keeps a name that is gone, and says so when it is shown.
    """
    former = list(former_models)
    used = [reference for view in views for _, reference in references_in(view)]
    # A recalibrated model is in no file, and goes wherever its base goes.
    further = [
        name
        for subject, name in used
        if subject == "model" and name.endswith(RECALIBRATED) and name not in (*former, *data.names)
    ]
    used = [reference for reference in used if reference[1] not in further]
    bases = [name.removesuffix(RECALIBRATED) for name in further]
    known = dict.fromkeys([*used, *(("model", name) for name in (*former, *bases))])
    missing = [(kind, name) for kind, name in known if name not in _names_in(data, kind)]
    renames: dict[Reference, str | None] = {}
    for subject, name in missing:
        alike = [each for each in _names_in(data, subject) if name_key(each) == name_key(name)]
        if len(alike) == 1:
            renames[subject, name] = alike[0]
    gone = [name for kind, name in missing if kind == "model" and (kind, name) not in renames]
    come = [n for n in data.names if ("model", n) not in known and n not in renames.values()]
    for old, new in _model_renames(gone, come, were_chosen=bool(former)).items():
        renames["model", old] = new
        come.remove(new)
    renames |= answers
    lost: dict[Reference, Lost] = {}
    for setting, (subject, name) in references_in(views[0]):
        reference = (subject, name.removesuffix(RECALIBRATED) if name in further else name)
        if reference not in missing or reference in renames:
            continue
        candidates = tuple(come) if subject == "model" else _names_in(data, subject)
        # A model that went with none in its place takes its decisions with it.
        if _is_at_stake(views[0], setting, name) and (candidates or subject != "model"):
            lost.setdefault(reference, Lost(reference, setting.title, candidates))
    if lost:
        raise Unmatched(list(lost.values()))
    for name, base in zip(further, bases, strict=True):
        new_base = renames.get(("model", base), base)
        renames["model", name] = new_base and new_base + RECALIBRATED
    return renames


def vanished_columns(settings: Settings, data: Predictions) -> list[tuple[Setting[Any], str]]:
    """The options, such as a breakdown, whose column is gone. No figure is wrong without them."""
    return [
        (setting, name)
        for setting, (subject, name) in references_in(settings)
        if subject == "column" and setting.standing == "option" and name not in data.table.columns
    ]
