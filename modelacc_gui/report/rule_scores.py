"""A model's steps and its fitted repair, as formulas."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from modelacc_gui.metrics.repairs.fits import COARSENER, IsotonicFit, LogisticFit, TemperatureFit
from modelacc_gui.report.rule_languages import Language
from modelacc_gui.review.state.repair_steps import Recalibrated, Tempered
from modelacc_gui.review.state.steps import Complement, Negate, Percent, ScoreMap, Sigmoid, Step

_LARGEST_EXPONENT = 700
"""Past this, Python and some databases refuse to work out an exponential."""


class Formulas:
    """Collects named values in stages. A method takes names, and returns those of its results."""

    def __init__(self, write: Language) -> None:
        self.write = write
        self.stages: list[dict[str, str]] = []

    def named_each(self, stem: str, values: Sequence[str]) -> list[str]:
        """The underscore keeps a name apart from the table's own columns."""
        name = f"_{stem}{len(self.stages) + 1}"
        names = [f"{name}_{place}" for place in range(len(values))] if len(values) > 1 else [name]
        self.stages.append(dict(zip(names, values, strict=True)))
        return names

    def named(self, stem: str, value: str) -> str:
        return self.named_each(stem, [value])[0]

    def _sigmoid(self, logit: str) -> str:
        ends = [
            (f"{logit} < -{_LARGEST_EXPONENT}", "0.0"),
            (f"{logit} > {_LARGEST_EXPONENT}", "1.0"),
        ]
        return self.write.choice(ends, f"1 / (1 + {self.write.exp}(-{logit}))")

    def _log_odds(self, score: str, floor: float) -> str:
        low = self.write.constant(floor)
        high = self.write.constant(1 - floor)
        ends = [(f"{score} < {low}", low), (f"{score} > {high}", high)]
        inner = self.named("clipped", self.write.choice(ends, score))
        return f"{self.write.log}({inner} / (1 - {inner}))"

    def _logistic(self, score: str, fit: LogisticFit) -> str:
        line = self.write.constant(fit.intercept)
        if fit.slope:
            given = score if fit.floor is None else self._log_odds(score, fit.floor)
            line = f"{self.write.constant(fit.slope)} * {given} + {line}"
        return self._sigmoid(self.named("logit", line))

    def _isotonic(self, score: str, fit: IsotonicFit) -> str:
        number = self.write.constant
        points = list(zip(fit.scores, fit.probabilities, strict=True))
        pieces = [(f"{score} < {number(fit.scores[0])}", number(fit.probabilities[0]))]
        for (start, low), (end, high) in pairwise(points):
            line = number(low)
            if high > low:
                line += f" + {number((high - low) / (end - start))} * ({score} - {number(start)})"
            pieces.append((f"{score} < {number(end)}", line))
        return self.write.rising_choice(pieces, number(fit.probabilities[-1]))

    def _of(self, step: ScoreMap, score: str) -> str:
        match step:
            case Negate():
                return f"-{score}"
            case Complement():
                return f"1 - {score}"
            case Percent():
                return f"{score} / 100"
            case Sigmoid():
                return self._sigmoid(score)
            case Recalibrated(fit=LogisticFit() as fit):
                return self._logistic(score, fit)
            case Recalibrated(fit=IsotonicFit() as fit):
                return self._isotonic(score, fit)
            case Recalibrated(fit=TemperatureFit() as fit):
                logit = (
                    f"{self._log_odds(score, fit.floor)} / {self.write.constant(fit.temperature)}"
                )
                return self._sigmoid(self.named("logit", logit))
        raise TypeError(f"The step {step.name} has no formula.")

    def mapped(self, maps: Sequence[ScoreMap], scores: list[str]) -> list[str]:
        for step in maps:
            scores = self.named_each("score", [self._of(step, score) for score in scores])
        return scores

    def at_highest(self, scores: Mapping[int, str], values: Mapping[int, str]) -> str:
        """The value of the class with the highest score. A tie goes to the first."""
        *earlier, last = scores
        choices = []
        for code in earlier:
            leads = [f"{scores[code]} >= {scores[other]}" for other in scores if other > code]
            choices.append((self.write.all_of(leads), values[code]))
        return self.write.choice(choices, values[last])

    def _top(self, scores: list[str]) -> str:
        by_code = dict(enumerate(scores))
        return self.named("top", self.at_highest(by_code, by_code))

    def _softmax(self, logits: list[str]) -> list[str]:
        top = self._top(logits)
        odds = []
        for logit in logits:
            ends = [(f"{logit} >= {top}", "1.0"), (f"{logit} < {top} - {_LARGEST_EXPONENT}", "0.0")]
            odds.append(self.write.choice(ends, f"{self.write.exp}({logit} - {top})"))
        odds = self.named_each("odds", odds)
        total = self.named("total", " + ".join(odds))
        return self.named_each("score", [f"{each} / {total}" for each in odds])

    def _tempered(self, scores: list[str], fit: TemperatureFit) -> list[str]:
        floor = self.write.constant(fit.floor)
        raised = [self.write.choice([(f"{each} < {floor}", floor)], each) for each in scores]
        raised = self.named_each("raised", raised)
        top = self._top(raised)
        powers = [self.write.power(f"{each} / {top}", 1 / fit.temperature) for each in raised]
        odds = self.named_each("odds", powers)
        rounded = [f"({each} + {COARSENER:g} - {COARSENER:g})" for each in odds]
        total = self.named("total", " + ".join(rounded))
        return self.named_each("score", [f"{each} / {total}" for each in odds])

    def joined(self, steps: Sequence[Step], scores: list[str]) -> list[str]:
        """After the steps in which each score depends on every class."""
        for step in steps:
            if isinstance(step, Tempered):
                scores = self._tempered(scores, step.fit)
            else:
                scores = self._softmax(scores)
        return scores
