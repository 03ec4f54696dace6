"""The current decision rule as SQL or Python, on the file's own columns and at full precision."""

from modelacc_gui.errors import Unavailable
from modelacc_gui.records import replace
from modelacc_gui.report.rule_languages import Language, Python, Spelling, Sql, spelling_of
from modelacc_gui.report.rule_limits import cases_of, in_file, raw_columns
from modelacc_gui.report.rule_program import program_of
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.scores.deciding import Ladder, Policy, policy_of
from modelacc_gui.review.scores.one_class import labels_only
from modelacc_gui.review.state.review import Review

_INFINITIES = ("inf", "-inf", "infinity", "-infinity")


def _lone_ladder(policy: Policy) -> Ladder | None:
    """The one class's thresholds that the whole rule comes to, if it does."""
    label = policy.judged.positive or ""
    if policy.has_repair or label not in policy.ladders:
        return None
    depends_on_every_class = policy.data.traits.has_top_label and (
        policy.abstain_below is not None or policy.judged.model.formula_in(policy.data, label).joint
    )
    return None if depends_on_every_class else policy.ladders[label]


def _spellings(policy: Policy, ladder: Ladder | None) -> dict[str, Spelling]:
    """Of the columns that a row cannot do without."""
    data = policy.data
    own = in_file(policy.judged)
    labels = own.columns.prediction
    if data.traits.has_quantities:
        name = own.columns.columns[0]
        spelling = spelling_of(data.as_read, name)
        return {name: replace(spelling, missing=(*spelling.missing, *_INFINITIES))}
    numbers = [name for name in (*own.columns.columns, own.confidence) if name and name != labels]
    if ladder is not None and not (data.traits.has_threshold and numbers):
        numbers = list(raw_columns(ladder.judged))
    spellings = {name: spelling_of(data.as_read, name) for name in numbers}
    if ladder is None and labels and data.traits.has_top_label:
        spellings[labels] = Spelling(classes=data.classes)
    return spellings


def decision_rule(ask: Asker, review: Review, language: str) -> str:
    """One expression where thresholds say it all, and otherwise a function or a query."""
    policy = policy_of(ask, review)
    judged = policy.judged
    if policy.ladders and not judged.has_scores and not policy.data.traits.has_top_label:
        raise Unavailable(f"{labels_only(judged.name)}.")
    ladder = _lone_ladder(policy)
    kind: type[Language] = Python if language == "python" else Sql
    write = kind(_spellings(policy, ladder), in_file(judged).only_where)
    if ladder is None:
        return write.program(program_of(ask, policy, write))
    choices = write.labelled(cases_of(ask, ladder, policy.abstain_below))
    return write.choice([(write.is_skipped, write.null), *choices], write.text(ladder.otherwise))
