"""Guessing the roles in a table of ranked lists."""

from collections.abc import Sequence

from modelacc_gui.data import conventions as names
from modelacc_gui.data.column_profile import Profile
from modelacc_gui.data.guess.structure_roles import with_keys
from modelacc_gui.data.id_lists import holds_lists, listed_ids
from modelacc_gui.data.labels import polarity
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Guess, ModelColumns, Output, Roles
from modelacc_gui.data.table import ToolLog
from modelacc_gui.errors import Caution, InputError, Remedy, use
from modelacc_gui.records import replace
from modelacc_gui.wording import listing

_QUERY = r"(search )?query( id| no| number| key| text)?|qid|q id|(search|srch) id"
_ASKER = r"(user|session|question|topic|request|impression|customer)( id| no)?"
"""These are queries only beside a column that is named as relevance."""
_ITEM = (
    r"(doc|document|item|product|passage|chunk|candidate|result|corpus|article|movie|ad|prop)"
    r"( id| no| key)?|docid|docno|itemid|pid|did|url|sku"
)
_RELEVANCE = r"(true |is )?(relevance|relevant|rel|qrel|judge?ment)( grade| label| level| score)?"
_FEEDBACK = r"(is |was )?(click(ed|s)?|purchased?|booked|rating|grade|gain)"
_RANK = r"(.* )?(rank|position|pos)( .*)?"
_RANKER = (
    r".*\b(bm 25|tfidf|dense|sparse|hybrid|colbert|splade|re ?rank(er)?|ranker|sim(ilarity)?)\b.*"
)
_DISTANCE = r"(.* )?(dist|distance)( .*)?"
_RETRIEVED = (
    r".*\b(retrieved|ranked|ranking|recommended|recommendations|recs|returned|top (k|\d+))\b.*"
)
_WANTED = r".*\b(relevant|expected|gold|reference|truth|actual|positives?|qrels|purchased)\b.*"
_FEWEST_IN_A_LIST = 2
_MOST_LEVELS = 11


def _list_columns(columns: Columns) -> tuple[list[str], list[str]]:
    """The columns of retrieved ids, and those of the relevant ones, with ids before texts."""
    retrieved = [name for name in columns.matching(_RETRIEVED) if holds_lists(columns[name])]
    said = [name for name in columns.matching(_WANTED) if name not in retrieved]
    of_ids = [name for name in retrieved if "ids" in names.words(name)]
    retrieved = [name for name in of_ids or retrieved if not names.says(name, names.SCORE_WORDS)]
    wanted = [name for name in said if names.named(name, r".*\bids?\b.*")]
    wanted += [name for name in said if holds_lists(columns[name])]
    found = [
        name
        for name in [*wanted, *said]
        if any(_is_ever_retrieved(columns[name], columns[lists]) for lists in retrieved)
    ]
    return retrieved, found or wanted


def _is_ever_retrieved(wanted: Profile, retrieved: Profile) -> bool:
    table = wanted.table.sampled
    pairs = listed_ids(table, wanted.name).join(
        listed_ids(table, retrieved.name), on=["query", "item"]
    )
    return not pairs.is_empty()


def _holds_relevance(column: Profile) -> bool:
    if column.is_numeric:
        return column.distinct <= _MOST_LEVELS or names.named(column.name, _RELEVANCE)
    return all(polarity(label) is not None for label in column.labels)


def _truth_column(columns: Columns) -> str | None:
    for pattern in (_RELEVANCE, *names.TRUTH[:3], _FEEDBACK):
        fitting = [name for name in columns.matching(pattern) if _holds_relevance(columns[name])]
        if fitting:
            return min(fitting, key=lambda name: columns[name].distinct)
    return None


def _query_column(columns: Columns, is_asked_for: bool) -> str | None:
    candidates = columns.matching(_QUERY)
    if is_asked_for or (columns.first(_RELEVANCE) and columns.first(_ITEM)):
        candidates += columns.matching(_ASKER)
    rows = len(columns.table)
    repeated = (n for n in candidates if _FEWEST_IN_A_LIST * len(columns[n].all_values) <= rows)
    return next(repeated, None)


def model_of_column(column: Profile) -> ModelColumns:
    name = column.name
    if holds_lists(column):
        return ModelColumns(name, prediction=name)
    if names.named(name, _RANK) and column.is_whole:
        return ModelColumns(name, rank=name)
    return ModelColumns(name, score=name)


def _guessed_models(columns: Columns) -> list[ModelColumns]:
    """A rank beside scores is most often the order of one of them, or where an item was shown."""
    numeric = [name for name in columns.numeric() if names.rank_of(name, names.ID) is None]
    ranks = [name for name in numeric if model_of_column(columns[name]).rank]
    scores = [
        name
        for name in numeric
        if name not in ranks
        and columns[name].distinct > 2
        and (
            names.is_model_name(name)
            or names.is_algorithm(name)
            or names.named(name, f"{_RANKER}|{_DISTANCE}")
        )
    ]
    # Such as bm25, these are features of a model that is plainly named.
    plain = [name for name in scores if names.is_model_name(name) or names.is_algorithm(name)]
    return [model_of_column(columns[name]) for name in plain or scores or ranks]


def _named_model(output: Output, columns: Columns) -> ModelColumns:
    if output.kind == "rank":
        return ModelColumns(output.name, rank=output.name)
    if output.kind == "grade":
        raise InputError("A ranking has scores or ranks, not grades.", use("{score} or {rank}"))
    if holds_lists(columns.all[output.name]):
        return ModelColumns(output.name, prediction=output.name)
    return ModelColumns(output.name, score=output.name)


def _of_log(log: ToolLog, columns: Columns, given: Roles) -> Guess[Roles]:
    name = log.model or columns.table.source.stem
    roles = replace(
        given,
        task="ranking",
        query=log.query,
        id=log.item,
        truth=log.relevance,
        model_column=log.model_column,
        models=(ModelColumns(name, score=log.score),) if log.score else (),
    ).with_nothing_to_guess()
    if not log.relevance:
        remedy = Remedy("Add its qrels with {join=FILE}.")
        return Guess(roles, Caution("This is a run, and does not say what is relevant.", remedy))
    if not log.score:
        remedy = Remedy("Add a run with {join=FILE}.")
        return Guess(roles, Caution("These are judgements, and hold no run.", remedy))
    return Guess(roles)


def _with_structure(roles: Roles, columns: Columns) -> Roles:
    if roles.model_column is None:
        found = columns.first(f"{names.MODEL_COLUMN}|run|system|retriever|ranker")
        is_text = found is not None and not columns[found].is_fractional
        roles = replace(roles, model_column=columns.claim(found) if is_text else None)
    if roles.id is None and not any(model.prediction for model in roles.models):
        roles = replace(roles, id=columns.claim(columns.first(_ITEM)) or "")
    return replace(with_keys(roles, columns), group=roles.group or "")


def _of_lists(columns: Columns, given: Roles, named: list[ModelColumns]) -> Guess[Roles] | None:
    retrieved, wanted = _list_columns(columns)
    models = named or [ModelColumns(name, prediction=name) for name in retrieved]
    truth = given.truth or next(iter(wanted), None)
    if not models or truth is None or not all(model.prediction for model in models):
        return None
    query = given.query or columns.claim(columns.first(f"{_QUERY}|{_ASKER}|{names.QUESTION}"))
    roles = replace(
        given, task="ranking", truth=columns.claim(truth), query=query, models=tuple(models)
    )
    doubt = None
    lists = [columns.all[model.columns[0]] for model in models]
    if not given.truth and not any(_is_ever_retrieved(columns.all[truth], each) for each in lists):
        cause = f"Nothing in '{truth}' is ever retrieved, so it may not hold the relevant ids."
        doubt = Caution(cause, use("{truth}"))
    return Guess(_with_structure(roles, columns), doubt)


def guess_ranking(columns: Columns, given: Roles, outputs: Sequence[Output]) -> Guess[Roles] | None:
    """None if the table is not evidently a ranking, and none was asked for.

    The given columns are claimed.
    """
    log = columns.table.log
    if log is not None and log.task == "ranking":
        return _of_log(log, columns, given)
    has_rank = any(output.kind == "rank" for output in outputs)
    is_asked_for = given.task == "ranking" or bool(given.query) or has_rank
    named = [_named_model(output, columns) for output in outputs]
    is_labelled_so = is_asked_for or any(
        names.named(name, _RETRIEVED) for name in (*columns, *(each.name for each in outputs))
    )
    if is_labelled_so and (of_lists := _of_lists(columns.without(), given, named)):
        return of_lists
    query = given.query or columns.claim(_query_column(columns, is_asked_for))
    if not query and not is_asked_for:
        return None
    truth = given.truth or columns.claim(_truth_column(columns))
    models = named or _guessed_models(columns)
    if not is_asked_for:
        has_scores = any(columns.all[model.columns[0]].distinct > 2 for model in models)
        if not (truth and has_scores and _holds_relevance(columns.all[truth])):
            return None
    for model in models:
        columns.claim(model.columns[0])
    nearest_first = [
        model.name for model in models if model.score and names.named(model.name, _DISTANCE)
    ]
    roles = replace(
        given,
        task="ranking",
        query=query,
        truth=truth,
        models=tuple(models),
        lower_is_better=tuple(nearest_first),
    )
    roles = _with_structure(roles, columns)
    lacks = {
        "the query": (query, "{query}"),
        "the relevance": (truth, "{truth}"),
        "a model's output": (models, "{score} or {rank}"),
    }
    for what, (found, flags) in lacks.items():
        if not found:
            cause = f"No column is clearly {what}. The candidates are {listing(columns)}."
            return Guess(roles, Caution(cause, use(flags)))
    notes = [
        Caution(f"'{name}' is a distance, so its lowest values rank first.")
        for name in nearest_first
    ]
    if not is_asked_for and len(columns.all[truth or ""].labels) <= 2:
        remedy = Remedy("To pool the rows of all queries, use {task=binary}.")
        notes.append(
            Caution(f"The rows were judged as one ranked list for each '{query}'.", remedy)
        )
    return Guess(roles, notes=tuple(notes))
