"""Guessing the roles in a table of grades, which has no truth."""

import re
from collections.abc import Sequence
from itertools import groupby

import polars as pl

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.grade_cells import grade_of_word
from modelacc_gui.data.guess.structure_roles import with_keys
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Choice, Guess, ModelColumns, Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import Caution, InputError, Remedy, option, use
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

LONE_MEASURE = "grade"
_OF_A_PASS = r"(is )?(correct|passed|pass|success|solved|resolved|exact match|grounded)"
_OF_QUALITY = (
    r"(answer |response |factual )?(faithfulness|groundedness|correctness|relevancy|helpfulness)"
    r"|answer (relevance|similarity|accuracy)|semantic similarity|noise sensitivity|coherence"
    r"|context (precision|recall|relevance|relevancy|utilization|entity recall)|fluency"
    r"|overall score|(judge|grader) (score|grade|rating|verdict)"
)
_GRADE = re.compile(rf"(?<!\S)({_OF_QUALITY}|{_OF_A_PASS})( score)?(?!\S)")
_OF_A_TEXT = (
    r"(sacre)?bleu|rouge( l| [12])?|bleurt|comet|chrf|meteor|bert ?score|bert (p|r|f 1)|sem ?sim"
)
_OF_AN_ANSWER = (
    rf"{_OF_A_TEXT}|em|f 1|accuracy|relevance|precision|recall|hit|completeness"
    r"|\w+ match|reciprocal rank|mrr|ndcg"
)
"""These are a whole model's metrics too, so they are grades only beside the questions."""
_GRADE_BESIDE_QUESTIONS = re.compile(
    rf"(?<!\S)({_OF_QUALITY}|{_OF_A_PASS}|{_OF_AN_ANSWER})( score)?(?!\S)"
)
_FEWEST_WORDS_IN_A_QUESTION = 4
_WORD = re.compile(r"(?<!\S)(?![-\[]*\d+\.\d)\S+")
"""The items of a list of fractions are none."""
_NO_MODEL = {"n", "num", "number", "count", "total", "pct", "percent", "rate", "answer", "option"}
"""Beside a grade's word, these make a tally or an answer key of it."""
_BY_PEOPLE = r"(.* )?(human|people|expert|annotator|manual)( .*)?"
_GROUP = (
    r"(passage|template|context|article|story|paragraph|conversation|scenario|cluster)( id| no)?"
)
_OF_A_JUDGE = r"(judge|grader) .+"
_OF_A_VERDICT = r"result|verdict|grade|judge?ment|evaluation"
_FEWEST_CRITERIA = 3
_OF_AN_ITEM = r"((question|item|problem|case) )?id"
_NOT_A_GRADE = rf"{names.COST}|{names.LATENCY}|(.* )?(tokens|temperature)|{names.REPEAT}|{_GROUP}"
_A_COST = r".*\b(latency|time|seconds|duration|cost)\b.*"
_MOST_POINTS = 11
"""A scale of whole numbers has no more than this, as from 0 to 10."""
_MOST_PART_GRADED = 0.5


def _holds_passes(column: Profile) -> bool:
    words = {label.casefold() for label in column.labels}
    grades = [grade_of_word(word, words) for word in words - {"0", "1", "0.5"}]
    return bool(words) and None not in grades


def _could_be_grades(column: Profile) -> bool:
    if names.named(column.name, _NOT_A_GRADE) or names.rank_of(column.name, names.ID) is not None:
        return False
    is_scale = column.is_numeric and (column.is_fractional or column.distinct <= _MOST_POINTS)
    return is_scale or _holds_passes(column)


def has_questions(columns: Columns) -> bool:
    """Whether a column holds each row's question, or its answer, written out."""
    for name in columns.matching(f"{names.QUESTION}|{names.ANSWER}"):
        texts = columns[name].labels
        words = sum(len(_WORD.findall(text)) for text in texts)
        if len(texts) > 2 and words >= _FEWEST_WORDS_IN_A_QUESTION * len(texts):
            return True
    return False


def _scores_texts(columns: Columns) -> bool:
    """Whether a metric of texts stands beside the items' ids, and is so no whole model's."""
    ids = [column for name, column in columns.all.items() if names.named(name, names.ID[0])]
    has_ids = any(not column.is_counter for column in ids)
    return has_ids and columns.first(rf".*\b({_OF_A_TEXT})\b.*") is not None


def named_grades(columns: Columns) -> dict[str, tuple[str, str]]:
    """The columns that are named as grades, each with the words for its model and its measure."""
    found = {}
    is_by_item = has_questions(columns) or _scores_texts(columns)
    pattern = _GRADE_BESIDE_QUESTIONS if is_by_item else _GRADE
    for name, column in columns.items():
        phrase = " ".join(names.words(name))
        measure = pattern.search(phrase)
        if measure is None or names.says_output(name) or names.named(name, _BY_PEOPLE):
            continue
        model = f"{phrase[: measure.start()]} {phrase[measure.end() :]}".split()
        fits = (
            _holds_passes(column)
            if names.named(measure[1], _OF_A_PASS)
            else _could_be_grades(column)
        )
        if fits and _NO_MODEL.isdisjoint(model):
            found[name] = (" ".join(model), measure[0])
    return found or _rubric(columns) or (_verdicts(columns) if is_by_item else {})


def _verdicts(columns: Columns) -> dict[str, tuple[str, str]]:
    """Under so plain a name, only the words themselves tell a grade from a truth."""
    for name in columns.matching(_OF_A_VERDICT):
        words = {label.casefold() for label in columns[name].labels}
        if words == {"correct", "incorrect"}:
            return {name: ("", name)}
    return {}


def _rubric(columns: Columns) -> dict[str, tuple[str, str]]:
    """A judge's marks on several criteria, which all end at the same top mark."""
    marks = [columns[name] for name in columns.matching(_OF_A_JUDGE)]
    marks = [each for each in marks if each.is_numeric and _could_be_grades(each)]
    tops = [each.finite.max() for each in marks]
    alike = [each.name for each, top in zip(marks, tops, strict=True) if tops.count(top) > 1]
    return {name: ("", name) for name in alike} if len(alike) >= _FEWEST_CRITERIA else {}


def graded_by_people(columns: Columns) -> list[str]:
    """The columns in which people graded some of the items."""
    people = [name for name in columns.matching(_BY_PEOPLE) if _could_be_grades(columns[name])]
    return [name for name in people if columns.table.sample[name].has_nulls()]


def _lone_name(table: Table, roles: Roles) -> str:
    if roles.model_column:
        return LONE_MEASURE
    return (table.log and table.log.model) or table.source.stem or "model"


def _as_measures(chosen: Sequence[str], table: Table, roles: Roles) -> tuple[ModelColumns, ...]:
    grades = tuple((name, name) for name in chosen)
    return (ModelColumns(_lone_name(table, roles), grades=grades),)


def _as_models(chosen: Sequence[str]) -> tuple[ModelColumns, ...]:
    return tuple(ModelColumns(name, grades=((LONE_MEASURE, name),)) for name in chosen)


def _without_words(name: str, words: str) -> str:
    """What is left of a name as it is spelt, such as gpt-4o of gpt-4o_correct."""
    pattern = r"[\W_]*".join(map(re.escape, words.split()))
    return re.sub(pattern, "", name, count=1, flags=re.IGNORECASE).strip(" _-.:/()") or name


def models_of_grades(
    chosen: Sequence[str], columns: Columns, roles: Roles
) -> tuple[ModelColumns, ...]:
    """Whether these columns are measures or models, as their names say."""
    named = {name: words for name, words in named_grades(columns).items() if name in chosen}
    log = columns.table.log
    if roles.model_column or len(chosen) == 1 or (log and log.grades):
        is_a_models = len(chosen) == 1 and not named and not roles.model_column and not log
        return _as_models(chosen) if is_a_models else _as_measures(chosen, columns.table, roles)
    if not named:
        return _as_models(chosen)
    by_model: dict[str, dict[str, str]] = {}
    for name, (model, measure) in named.items():
        by_model.setdefault(model, {})[measure] = name
    measures = list(next(iter(by_model.values())))
    is_grid = all(set(own) == set(measures) for own in by_model.values())
    if len(by_model) == 1 or not is_grid or len(named) < len(chosen):
        return _as_measures(chosen, columns.table, roles)
    return tuple(
        ModelColumns(
            _without_words(own[measures[0]], measures[0]),
            grades=tuple((measure, own[measure]) for measure in measures),
        )
        for own in by_model.values()
    )


def _mostly_graded(chosen: Sequence[str], table: Table) -> list[str]:
    """A measure that few items have would leave out all the others."""
    filled = {name: table.sample[name].count() for name in chosen}
    return [name for name in chosen if filled[name] > _MOST_PART_GRADED * max(filled.values())]


def _item_column(columns: Columns, roles: Roles) -> str | None:
    """The finest id. In long form it must come again, or it only numbers the lines."""
    ids = [name for name in columns if names.rank_of(name, names.ID) is not None]
    ids = [
        name
        for name in ids
        if not names.named(name, f"{_GROUP}|{names.REPEAT}|{names.MODEL_COLUMN}")
    ]
    if any(names.named(name, _OF_AN_ITEM) for name in ids):
        ids = [
            name for name in ids if names.named(name, _OF_AN_ITEM) or not columns[name].is_counter
        ]
    if not roles.model_column or len(columns.all[roles.model_column].all_values) == 1:
        return max(ids, key=lambda name: columns[name].distinct, default=None)
    table = columns.table
    for candidates in (ids, columns.matching(names.QUESTION)):
        sizes = {name: len(columns[name].all_values) for name in candidates}
        shared = {name: size for name, size in sizes.items() if 0 < size < len(table)}
        if shared:
            return max(shared, key=shared.__getitem__)
    return None


def _with_structure(roles: Roles, columns: Columns) -> Roles:
    log = columns.table.log
    if roles.model_column is None:
        found = log.model_column if log else columns.first(names.MODEL_COLUMN)
        roles = replace(roles, model_column=columns.claim(found) or None)
    if roles.id is None:
        found = log.id if log else _item_column(columns, roles)
        roles = replace(roles, id=columns.claim(found) or "")
    if roles.group is None:
        groups = [name for name in columns.matching(_GROUP) if not columns[name].is_distinct]
        roles = replace(roles, group=columns.claim(next(iter(groups), "")))
    if roles.weight is None:
        roles = replace(roles, weight=columns.claim(columns.first(names.WEIGHT)))
    return with_keys(roles, columns)


def _doubt_of_repeats(roles: Roles, columns: Columns) -> Caution | None:
    """Ids that start again in each subject would average different questions."""
    table = columns.table
    question = columns.first(names.QUESTION)
    if not roles.id or table.log or columns.first(names.REPEAT) or question is None:
        return None
    keys = list(filter(None, [roles.id, roles.model_column, roles.fold, roles.split]))
    frame = table.read([*keys, question])
    if frame.select(pl.struct(keys).n_unique()).item() == frame.n_unique():
        return None
    return Caution(
        f"Rows with the same '{roles.id}' differ in '{question}'. They could be repeats of one "
        "item, or different items.",
        use(f"{option('id', roles.id)}, or {option('id', question)}"),
    )


def guess_graded(columns: Columns, given: Roles, outputs: Sequence[Output]) -> Guess[Roles]:
    """The roles of a table that is taken to hold grades. The given columns are claimed."""
    table = columns.table
    if given.truth:
        raise InputError("A table of grades has no truth column.", use("{grade} or {score}"))
    roles = _with_structure(replace(given, task="graded", truth=""), columns)
    if roles.human is None:
        roles = replace(roles, human=columns.claim(next(iter(graded_by_people(columns)), None)))
    chosen = [output.name for output in outputs]
    kinds = {output.kind for output in outputs}
    if len(kinds) > 1 or kinds - {"grade", "score"}:
        raise InputError(
            "Grades are named either as measures or as models.", use("{grade}, or {score}")
        )
    doubt = None if given.id else _doubt_of_repeats(roles, columns)
    if chosen:
        models = _as_measures(chosen, table, roles) if "grade" in kinds else _as_models(chosen)
        return Guess(replace(roles, models=models), doubt)
    chosen = list(table.log.grades if table.log else named_grades(columns))
    chosen = chosen or [name for name, column in columns.items() if _could_be_grades(column)]
    if not (kept := _mostly_graded(chosen, table)):
        return Guess(roles, Caution("No column holds grades.", use("{grade} or {score}")))
    notes = []
    if sparse := [name for name in chosen if name not in kept]:
        notes.append(
            Caution(f"Left aside, as most items lack them: {listing(sparse)}.", use("{grade}"))
        )
    if not table.log and (alike := _like_the_grades(chosen, columns)):
        remedy = Remedy("To choose the grades, use {grade}.")
        notes.append(Caution(f"{listing(alike)} may hold grades too, and got no role.", remedy))
    return Guess(replace(roles, models=models_of_grades(kept, columns, roles)), doubt, tuple(notes))


def _like_the_grades(grades: Sequence[str], columns: Columns) -> tuple[str, ...]:
    """Further criteria stand in one block with the grades, and on their scale."""
    tops = [columns[name].finite.max() for name in grades if columns[name].is_numeric]

    def is_on_their_scale(name: str) -> bool:
        column = columns[name]
        if name in grades:
            return True
        if not tops or not column.is_numeric or column.distinct < 2 or column.is_counter:
            return False
        if names.named(name, _A_COST):
            return False
        return _could_be_grades(column) and max(tops) / 2 < column.finite.max() <= max(tops)

    blocks = [list(block) for _, block in groupby(columns, key=is_on_their_scale)]
    beside = [name for block in blocks if set(block) & set(grades) for name in block]
    return tuple(name for name in beside if name not in grades)


def with_graded_reading(guess: Guess[Roles], graded: Guess[Roles]) -> Guess[Roles]:
    """A table with no truth may be outputs whose truth is elsewhere, or grades."""
    if guess.doubt is None or guess.doubt.remedy is None or graded.doubt or guess.choices:
        return guess
    advice = f"{guess.doubt.remedy.advice} If the columns are grades, use {{task=graded}}."
    with_truth = "They are outputs, and the truth is elsewhere."
    if guess.roles.truth:
        with_truth = f"'{guess.roles.truth}' is the truth."
    choices = (
        Choice(title=with_truth, roles=guess.roles),
        Choice(title="They are grades.", roles=graded.roles),
    )
    return Guess(
        guess.roles, Caution(guess.doubt.cause, Remedy(advice)), guess.notes, choices=choices
    )
