"""A rule with a repair, or with many classes: the columns that `modelacc decide` writes."""

import math

import polars as pl

from modelacc_gui.data.table import as_text
from modelacc_gui.errors import Unavailable
from modelacc_gui.metrics.arrays import Floats
from modelacc_gui.report.rule_languages import Language, Program
from modelacc_gui.report.rule_limits import cases_of, in_file, limit_where, raw_columns
from modelacc_gui.report.rule_scores import Formulas
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.deciding import (
    ABSTAIN,
    DECISION,
    HIGH,
    LOW,
    REPAIRED,
    SET,
    Policy,
    confidence_in,
    of_class,
)
from modelacc_gui.review.scores.one_class import outputs_of, scores_of

_MOST_CLASSES = 100
"""Finding the likeliest takes a comparison for each pair."""
_ROUNDING = 1e-13
"""More than two libraries' exponentials can part a probability by."""


def _interval(policy: Policy, formulas: Formulas) -> dict[str, str]:
    write = formulas.write
    value = formulas.named("value", write.number_in(in_file(policy.judged).columns.columns[0]))
    cutoff = write.constant(policy.cutoff)
    return {LOW: f"{value} - {cutoff}", HIGH: f"{value} + {cutoff}"}


def _set_of_two(policy: Policy, write: Language) -> str:
    judged = policy.judged
    cutoff = policy.cutoff
    holds_it = limit_where(judged, lambda scores: 1 - scores <= cutoff, 1 - cutoff)
    holds_the_other = limit_where(judged, lambda scores: scores <= cutoff, cutoff, at_least=False)
    limits = {judged.positive: holds_it, judged.negative: holds_the_other}
    return write.listed(
        [(write.holds(limits[label]), write.text(label)) for label in policy.data.classes]
    )


def _of_two_classes(ask: Asker, policy: Policy, formulas: Formulas) -> dict[str, str]:
    write = formulas.write
    judged = policy.judged
    outputs = {}
    if policy.is_recalibrated:
        maps = judged.model.formula_in(policy.data, judged.positive or "").maps
        raw = formulas.named("score", " - ".join(map(write.number_in, raw_columns(judged))))
        (outputs[REPAIRED],) = formulas.mapped(maps, [raw])
    (ladder,) = policy.ladders.values()
    choices = write.labelled(cases_of(ask, ladder, policy.abstain_below))
    outputs[DECISION] = write.choice(choices, write.text(ladder.otherwise))
    if policy.promise is not None:
        outputs[SET] = _set_of_two(policy, write)
    return outputs


class _ManyClasses:
    def __init__(self, ask: Asker, policy: Policy, formulas: Formulas) -> None:
        self._ask = ask
        self._policy = policy
        self._formulas = formulas
        self._write = formulas.write
        self._classes = policy.data.classes
        self._file = in_file(policy.judged)
        self._raw: dict[int, str] = {}
        self._scores: dict[int, str] = {}
        by_code = self._file.by_code
        if by_code:
            raw = formulas.named_each("score", list(map(self._write.number_in, by_code.values())))
            formula = policy.judged.model.formula_in(policy.data, self._classes[min(by_code)])
            scores = formulas.joined(formula.joint, formulas.mapped(formula.maps, raw))
            self._raw = dict(zip(by_code, raw, strict=True))
            self._scores = dict(zip(by_code, scores, strict=True))

    def _eased(self, limit: float, values: Floats) -> float:
        """A least value, lowered so that rounding cannot lose a row that lies just on it."""
        if not self._policy.judged.model.steps:
            return limit
        below = float(values[values < limit].max(initial=-math.inf))
        return max(limit - _ROUNDING, (limit + below) / 2, math.nextafter(below, math.inf))

    def _stated_label(self, column: str) -> str:
        """The file's own label, under the name that the review gives it."""
        data = self._policy.data
        name = self._policy.judged.model.columns.name
        written = as_text(data.column(data.roles.models[data.names.index(name)].prediction or ""))
        said = pl.Series(self._classes)[data.labels_of(name)]
        pairs = pl.DataFrame({"written": written.str.strip_chars(), "said": said})
        renames = dict(data.roles.label_map) | dict(sorted(pairs.drop_nulls().unique().rows()))
        label = self._write.label_in(column)
        choices = [
            (self._write.is_among(label, [old]), self._write.text(new))
            for old, new in renames.items()
            if old != new
        ]
        return self._write.choice(choices, label)

    def _label(self) -> str:
        if column := self._file.columns.prediction:
            return self._formulas.named("label", self._stated_label(column))
        labels = dict(enumerate(map(self._write.text, self._classes)))
        return self._formulas.named("label", self._formulas.at_highest(self._raw, labels))

    def _abstaining(self, label: str) -> list[tuple[str, str]]:
        write = self._write
        below = self._policy.abstain_below
        if below is None:
            return []
        if self._file.confidence:
            confidence = write.number_in(self._file.confidence)
        else:
            choices = [
                (write.is_among(label, [self._classes[code]]), score)
                for code, score in self._scores.items()
            ]
            confidence = write.choice(choices, "0.0")
        limit = self._eased(below, confidence_in(self._ask, self._policy.judged))
        is_unsure = f"{self._formulas.named('confidence', confidence)} < {write.constant(limit)}"
        return [(is_unsure, write.text(ABSTAIN))]

    def _by_thresholds(self, abstaining: list[tuple[str, str]]) -> dict[str, str]:
        write = self._write
        outputs = {}
        for label, ladder in self._policy.ladders.items():
            score = self._scores[self._classes.index(label)]
            values = scores_of(self._ask, ladder.judged)
            choices = [
                (f"{score} >= {write.constant(self._eased(threshold, values))}", write.text(said))
                for threshold, said in ladder.rungs
            ]
            otherwise = write.text(ladder.otherwise)
            outputs[of_class(DECISION, label)] = write.choice([*abstaining, *choices], otherwise)
        return outputs

    def _set(self) -> str:
        write = self._write
        columns = outputs_of(self._ask, self._policy.judged).score_columns
        cutoff = -max(self._eased(-self._policy.cutoff, each - 1) for each in columns)
        return write.listed(
            [
                (f"1 - {score} <= {write.constant(cutoff)}", write.text(self._classes[code]))
                for code, score in self._scores.items()
            ]
        )

    def outputs(self) -> dict[str, str]:
        outputs = {}
        if self._policy.is_recalibrated:
            for code, score in self._scores.items():
                outputs[of_class(REPAIRED, self._classes[code])] = score
        label = self._label()
        abstaining = self._abstaining(label)
        outputs[DECISION] = self._write.choice(abstaining, label)
        outputs |= self._by_thresholds(abstaining)
        if self._policy.promise is not None:
            outputs[SET] = self._set()
        return outputs


def _remarks(policy: Policy) -> list[str]:
    remarks = []
    if policy.is_recalibrated:
        remarks.append(f"The scores are recalibrated: {policy.judged.model.steps[-1].name}.")
    if policy.is_recalibrated and policy.data.traits.has_threshold:
        (ladder,) = policy.ladders.values()
        remarks.append(f"The threshold on the repaired score is {ladder.rungs[0][0]!r}.")
        remarks.append("Limits are given on the file's own score, so that no rounding moves a row.")
    if policy.promise is not None:
        remarks.append(f"The conformal level is {100 * policy.promise.level:g}%.")
    return remarks


def program_of(ask: Asker, policy: Policy, write: Language) -> Program:
    data = policy.data
    if len(data.classes) > _MOST_CLASSES:
        raise Unavailable(
            f"A rule for more than {_MOST_CLASSES} classes would be too long. Use File > Decide "
            "New Rows."
        )
    formulas = Formulas(write)
    if data.traits.has_threshold:
        outputs = _of_two_classes(ask, policy, formulas)
    elif data.traits.has_top_label:
        outputs = _ManyClasses(ask, policy, formulas).outputs()
    else:
        outputs = _interval(policy, formulas)
    return Program(
        remarks=_remarks(policy),
        stages=formulas.stages,
        outputs=outputs,
        id_column=data.roles.id or None,
    )
