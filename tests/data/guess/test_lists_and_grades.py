"""The roles in tables of ranked lists and of grades."""

import json

import numpy as np
import polars as pl
import pytest
from guessing import COIN, FAIR, GOOD, NEAR, ROW, SAID, SIZE, K, V, Y, columns_of, guess, table_of

from modelacc_gui.data.guess.chosen_columns import with_chosen_models
from modelacc_gui.data.guess.graded_roles import named_grades
from modelacc_gui.data.guess.prediction_roles import guess_roles
from modelacc_gui.data.guess.unit_roles import has_evident_grades
from modelacc_gui.data.roles import ModelColumns, Output, Roles
from modelacc_gui.data.table import Table, ToolLog
from modelacc_gui.errors import InputError

QUERY = ROW // 8
PLACE = ROW % 8 + 1
IDS = [json.dumps([f"d{n}", f"d{n + 1}"]) for n in ROW]
ONE_ID = [f"d{n}" for n in ROW]
QUESTIONS = [f"What is number {n}" for n in ROW]
TEXTS = [f"text {n}" for n in ROW]
RANKING = {"query": QUERY, "relevance": K, "score": GOOD}
TWO_MODELS = np.array(["a", "b"])[ROW % 2]


def with_gaps(values, kept):
    return [float(value) if row < kept else None for row, value in enumerate(values)]


@pytest.mark.parametrize(
    ("columns", "truth", "outputs"),
    [
        ({"retrieved": IDS, "relevant": IDS}, "relevant", ["retrieved"]),
        ({"retrieved": IDS, "gold_text": IDS, "gold_id": ONE_ID}, "gold_id", ["retrieved"]),
        ({"retrieved": IDS, "gold_id": TEXTS, "gold_doc": ONE_ID}, "gold_doc", ["retrieved"]),
        ({"retrieved": IDS, "gold_text": IDS, "gold_ids": IDS}, "gold_ids", ["retrieved"]),
        ({"retrieved": IDS, "gold_note": TEXTS, "gold": IDS}, "gold", ["retrieved"]),
        ({"retrieved": IDS, "retrieved_ids": IDS, "gold": IDS}, "gold", ["retrieved_ids"]),
        ({"retrieved_scores": IDS, "retrieved": IDS, "gold": IDS}, "gold", ["retrieved"]),
        ({"query": QUERY, "relevance": GOOD, "score": FAIR}, "relevance", ["score"]),
        ({"query": QUERY, "label": ROW % 11, "score": GOOD}, "label", ["score"]),
        ({"query": QUERY, "label": K, "clicked": Y, "score": GOOD}, "label", ["score"]),
        ({"query": QUERY, "class": K, "clicked": Y, "score": GOOD}, "class", ["score"]),
        ({"query": QUERY, "my_label": K, "clicked": Y, "score": GOOD}, "clicked", ["score"]),
        ({"query": QUERY, "rating": K, "clicked": Y, "score": GOOD}, "clicked", ["score"]),
        ({"query": QUERY, "rel": np.where(Y, "yes", "no"), "score": GOOD}, "rel", ["score"]),
        ({"query": ROW // 2, "label": Y, "score": K}, "label", ["score"]),
        (RANKING | {"pred": SAID, "flat_score": np.ones(SIZE)}, "relevance", ["score"]),
        (RANKING | {"score_id": ROW, "LightGBM": FAIR}, "relevance", ["score", "LightGBM"]),
        ({"query": QUERY, "rel": K, "rank": PLACE, "bm25": V, "size": V}, "rel", ["bm25"]),
    ],
)
def test_the_relevance_and_the_outputs_of_a_ranking(columns, truth, outputs):
    roles = guess(columns).roles
    assert (roles.task, roles.truth, roles.output_columns) == ("ranking", truth, outputs)


@pytest.mark.parametrize(
    "columns",
    [
        {"query": QUERY, "label": ROW % 12, "score": GOOD},
        {"query": QUERY, "label": TWO_MODELS, "score": GOOD},
        {"query": np.minimum(ROW, 200), "label": Y, "score": GOOD},
        {"query": QUERY, "label": Y, "rank": COIN + 1},
        {"user_id": QUERY, "relevance": Y, "score": GOOD},
        {"user_id": QUERY, "item_id": ROW, "label": Y, "score": GOOD},
        {"retrieved": IDS, "label": Y, "score": GOOD},
    ],
)
def test_what_is_no_ranking(columns):
    assert guess(columns).roles.task != "ranking"


@pytest.mark.parametrize(
    ("outputs", "given"),
    [((), {"task": "ranking"}), ((), {"query": "user"}), ([Output("rank", "shown")], {})],
)
def test_a_user_is_the_query_of_a_ranking_that_is_asked_for(outputs, given):
    found = guess({"user": QUERY, "label": Y, "score": GOOD, "shown": PLACE}, outputs, **given)
    assert (found.roles.task, found.roles.query, found.notes) == ("ranking", "user", ())


@pytest.mark.parametrize(
    ("kind", "name", "field"),
    [("rank", "shown", "rank"), ("score", "shown", "score"), ("prediction", "shown", "score")],
)
def test_a_named_output_of_a_ranking_keeps_its_kind(kind, name, field):
    roles = guess(RANKING | {"shown": PLACE}, [Output(kind, name)]).roles
    assert roles.models == (ModelColumns(name, **{field: name}),)


def test_named_lists_need_no_telling_names():
    columns = {"question": TEXTS, "mine": IDS, "theirs": IDS}
    roles = guess(columns, [Output("prediction", "mine")], task="ranking", truth="theirs").roles
    assert (roles.query, roles.id, roles.models) == (
        "question",
        None,
        (ModelColumns("mine", prediction="mine"),),
    )


def test_a_ranking_has_no_grades():
    with pytest.raises(InputError, match="not grades"):
        guess(RANKING, [Output("grade", "score")], task="ranking")


@pytest.mark.parametrize(
    ("lacking", "what"),
    [("query", "the query"), ("relevance", "the relevance"), ("score", "a model's output")],
)
def test_what_a_ranking_lacks_is_asked_for(lacking, what):
    columns = {name: values for name, values in RANKING.items() if name != lacking}
    assert guess(columns, task="ranking").doubt.cause.startswith(f"No column is clearly {what}.")


@pytest.mark.parametrize(("relevance", "notes"), [(0 * Y, 1), (Y, 1), (K, 0)])
def test_yes_or_no_by_query_is_offered_pooled(relevance, notes):
    assert len(guess(RANKING | {"relevance": relevance}).notes) == notes


@pytest.mark.parametrize(
    ("more", "given", "expected"),
    [
        ({"system": TWO_MODELS, "doc": ROW}, {}, ("system", "doc", "")),
        ({"system": GOOD}, {}, (None, "", "")),
        ({"system": TWO_MODELS, "doc": ROW}, {"model_column": "", "id": ""}, ("", "", "")),
        ({"site": K}, {"group": "site"}, (None, "", "site")),
    ],
)
def test_the_keys_of_a_ranking(more, given, expected):
    roles = guess(RANKING | more, **given).roles
    assert (roles.model_column, roles.id, roles.group) == expected


def of_log(columns, **log):
    return guess_roles(Table(pl.DataFrame(columns), log=ToolLog(tool="a tool", **log)), Roles())


@pytest.mark.parametrize(
    ("log", "doubt"),
    [({"score": "s"}, "This is a run"), ({"relevance": "r"}, "These are judgements")],
)
def test_a_run_needs_its_judgements(log, doubt):
    found = of_log({"q": QUERY, "r": K, "s": GOOD}, task="ranking", query="q", **log)
    assert found.doubt.cause.startswith(doubt)


def test_a_judged_run_is_named_by_its_log():
    log = {"query": "q", "relevance": "r", "score": "s", "model": "mine"}
    found = of_log({"q": QUERY, "r": K, "s": GOOD}, task="ranking", **log)
    assert (found.doubt, found.roles.models) == (None, (ModelColumns("mine", score="s"),))


@pytest.mark.parametrize("grades", [("a",), ("a", "b")])
def test_a_logs_grades_are_the_measures_of_its_model(grades):
    columns = {"n": ROW, "id": K, "a": Y, "b": GOOD, "correct": SAID}
    roles = of_log(columns, task="graded", model="mine", id="n", grades=grades).roles
    assert (roles.id, roles.models) == (
        "n",
        (ModelColumns("mine", grades=tuple(zip(grades, grades, strict=True))),),
    )


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("big_model_correct", Y, ("big model", "correct")),
        ("fluency_score_v", GOOD, ("v", "fluency score")),
        ("correct", np.where(Y, "pass", "fail"), ("", "correct")),
        ("correct", Y / 2, ("", "correct")),
        ("correct", K, None),
        ("correct", [None] * SIZE, None),
        ("fluency", ROW % 11, ("", "fluency")),
        ("fluency", ROW % 12, None),
        ("fluency", np.where(Y, "yes", "no"), ("", "fluency")),
        ("fluency", TWO_MODELS, None),
        ("fluency_id", K, None),
        ("fluency_tokens", K, None),
        ("num_correct", Y, None),
        ("pred_correct", Y, None),
        ("human_correct", Y, None),
    ],
)
def test_which_columns_are_named_as_grades(name, values, expected):
    assert named_grades(columns_of({name: values})).get(name) == expected


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"target": K, "output": K}, False),
        ({"class": K, "BERT": K}, False),
        ({"gold_kind": K, "output": K}, False),
        ({"my_label": K, "output": K}, True),
        ({"target": K}, True),
        ({"target": K, "model": TWO_MODELS}, True),
        ({"target": ROW, "output": TEXTS}, True),
        ({"target": ROW, "output": ROW}, False),
        ({"target": TEXTS, "output": TEXTS}, True),
        ({"target": TEXTS[:200] * 2, "output": K}, False),
        ({"target": (TEXTS[:201] * 2)[:SIZE], "output": K}, True),
        ({"pred": SAID}, False),
        ({"score": SAID}, True),
        ({"XGBoost": GOOD}, False),
        ({"size": V}, True),
    ],
)
def test_when_a_word_for_a_grade_decides(more, expected):
    assert has_evident_grades(columns_of({"correct": Y, **more})) is expected


def graded(columns, outputs=(), **given):
    found = guess(columns, outputs, task="graded", **given)
    assert found.doubt is None
    return found


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        ({"one": GOOD}, {"one": "grade"}),
        ({"one": GOOD, "two": FAIR, "latency": V}, {"one": "grade", "two": "grade"}),
        ({"fluency": GOOD}, {"model": "fluency"}),
        ({"model": TWO_MODELS, "one": GOOD}, {"grade": "one"}),
        ({"model": TWO_MODELS, "one": GOOD, "two": FAIR}, {"grade": "one two"}),
        ({"a_fluency": GOOD, "b_correct": Y}, {"model": "a_fluency b_correct"}),
        (
            {"a_fluency": GOOD, "b_fluency": FAIR, "b_correct": Y},
            {"model": "a_fluency b_fluency b_correct"},
        ),
        (
            {"a_correct": Y, "a_fluency": GOOD, "b_fluency": FAIR},
            {"model": "a_correct a_fluency b_fluency"},
        ),
        (
            {"Exact-Match (a)": Y, "b exact_match": SAID, "c_exact_match": COIN},
            {"a": "exact match", "b": "exact match", "c": "exact match"},
        ),
        ({"correct": Y, "b_correct": SAID}, {"correct": "correct", "b": "correct"}),
        ({"one": GOOD, "two": with_gaps(FAIR, 200)}, {"one": "grade"}),
        ({"one": GOOD, "two": with_gaps(FAIR, 201)}, {"one": "grade", "two": "grade"}),
    ],
)
def test_grades_are_measures_or_models(columns, models):
    found = graded(columns).roles.models
    assert {model.name: " ".join(dict(model.grades)) for model in found} == models


@pytest.mark.parametrize(("kind", "names"), [("grade", ["model"]), ("score", ["one", "two"])])
def test_named_grades_are_as_they_were_named(kind, names):
    outputs = [Output(kind, "one"), Output(kind, "two")]
    found = graded({"one": GOOD, "two": FAIR, "three": Y}, outputs)
    assert [model.name for model in found.roles.models] == names


@pytest.mark.parametrize("kinds", [("grade", "score"), ("prediction", "prediction")])
def test_grades_of_mixed_kinds_are_refused(kinds):
    with pytest.raises(InputError, match="either as measures or as models"):
        graded({"one": GOOD, "two": FAIR}, list(map(Output, kinds, ["one", "two"])))


def test_grades_have_no_truth():
    with pytest.raises(InputError, match="no truth column"):
        graded({"one": GOOD, "two": Y}, truth="two")


def test_a_table_with_no_grades_says_so():
    assert guess({"note": TEXTS}, task="graded").doubt.cause == "No column holds grades."


def test_a_sparse_measure_is_named():
    (note,) = graded({"one": GOOD, "two": with_gaps(FAIR, 9)}).notes
    assert note.cause == "Left aside, as most items lack them: 'two'."


@pytest.mark.parametrize(
    ("outputs", "given"), [([Output("grade", "one")], {}), ((), {"human": "two"})]
)
def test_naming_a_grade_asks_for_grades(outputs, given):
    assert guess({"one": GOOD, "two": Y}, outputs, **given).roles.task == "graded"


@pytest.mark.parametrize(
    ("more", "role", "expected"),
    [
        ({"topic_id": K, "item_id": ROW}, "id", "item_id"),
        ({"passage_id": ROW, "item_id": QUERY}, "id", "item_id"),
        ({"model": TWO_MODELS, "id": ROW, "topic_id": K, "item_id": ROW // 2}, "id", "item_id"),
        ({"model": TWO_MODELS, "id": ROW, "prompt": np.repeat(TEXTS[:200], 2)}, "id", "prompt"),
        ({"model": TWO_MODELS, "id": ROW}, "id", ""),
        ({"passage": TEXTS}, "group", ""),
        ({"sample_weight": V}, "weight", "sample_weight"),
        ({"human": with_gaps(Y, 50)}, "human", "human"),
        ({"human": Y}, "human", None),
        ({"human_note": [None, *TEXTS[1:]]}, "human", None),
    ],
)
def test_the_keys_of_grades(more, role, expected):
    assert getattr(graded({"correct": SAID, **more}).roles, role) == expected


@pytest.mark.parametrize(
    ("more", "given"),
    [
        ({"id": ROW}, {}),
        ({"id": ROW % 100, "epoch": ROW // 100}, {}),
        ({"id": ROW % 100, "fold": ROW // 100}, {}),
        ({"id": ROW % 100}, {"id": "id"}),
    ],
)
def test_ids_that_tell_questions_apart_are_not_doubted(more, given):
    assert graded({"question": TEXTS, "correct": Y, **more}, **given).roles.id == "id"


def ticked(columns, chosen, **roles):
    return with_chosen_models(table_of(columns), Roles(**roles), chosen.split())


@pytest.mark.parametrize(
    ("columns", "roles", "task", "models"),
    [
        ({"a": GOOD}, {"task": "graded"}, "graded", [ModelColumns("a", grades=(("grade", "a"),))]),
        ({"rank": PLACE}, {"task": "ranking"}, "ranking", [ModelColumns("rank", rank="rank")]),
        ({"rank": GOOD}, {"query": "q"}, "ranking", [ModelColumns("rank", score="rank")]),
        ({"a": IDS}, {"task": "ranking"}, "ranking", [ModelColumns("a", prediction="a")]),
        ({"a": GOOD}, {"query": "q", "task": "binary"}, "binary", [ModelColumns("a", score="a")]),
        ({"surv": GOOD}, {"duration": "q"}, "survival", [ModelColumns("surv", prediction="surv")]),
        ({"size": V}, {}, "binary", [ModelColumns("size", score="size")]),
        ({"age": COIN}, {}, "binary", [ModelColumns("age", prediction="age")]),
        (
            {"prob": GOOD, "error": COIN},
            {},
            "binary",
            [ModelColumns("prob", score="prob"), ModelColumns("error", prediction="error")],
        ),
    ],
)
def test_ticked_columns_become_the_models_of_their_task(columns, roles, task, models):
    found = ticked({"y": Y, "q": QUERY, **columns}, " ".join(columns), truth="y", **roles)
    assert (found.task, list(found.models)) == (task, models)


@pytest.mark.parametrize(
    ("chosen", "roles", "cause"),
    [
        ("", {"truth": "y"}, "Choose the truth"),
        ("", {"task": "graded"}, "Choose the truth"),
        ("a", {}, "Choose the truth"),
        ("a y", {"truth": "y"}, "cannot be both"),
        ("a", {"truth": "k"}, "One score cannot rank"),
    ],
)
def test_ticks_that_make_no_model_are_refused(chosen, roles, cause):
    with pytest.raises(InputError, match=cause):
        ticked({"y": Y, "k": np.array(list("xyz"))[K], "a": GOOD}, chosen, **roles)


def test_ticked_sets_keep_their_delimiter():
    sets = np.resize(["a", "b", "a;b"], SIZE)
    roles = ticked({"kinds": sets, "pred": sets}, "pred", truth="kinds", task="multilabel")
    assert (roles.delimiter, roles.output_columns) == (";", ["pred"])


def test_ticked_scores_of_labels_keep_their_truths():
    truths = (("a", "is_a"), ("b", "is_b"))
    columns = {"is_a": Y, "is_b": COIN, "p_a": GOOD, "p_b": FAIR}
    roles = ticked(columns, "p_a p_b", truth="is_a", task="multilabel", label_truths=truths)
    assert (roles.label_truths, roles.output_columns) == (truths, ["p_a", "p_b"])


def test_relevant_ids_that_are_never_retrieved_are_asked_about():
    columns = {"retrieved": IDS, "gold_id": TEXTS}
    assert "'gold_id' is ever retrieved" in guess(columns).doubt.cause
    assert guess(columns, truth="gold_id").doubt is None


@pytest.mark.parametrize(
    ("question", "grades"),
    [(QUESTIONS, ["EM", "F1"]), (TEXTS, []), (QUESTIONS[:2] * (SIZE // 2), [])],
)
def test_the_names_of_metrics_are_grades_only_beside_written_questions(question, grades):
    columns = columns_of({"question": question, "EM": Y, "F1": GOOD, "size": V})
    assert list(named_grades(columns)) == grades


@pytest.mark.parametrize(
    "lists",
    [
        {"retrieved_contexts": IDS, "reference": TEXTS},
        {"retrieved_contexts": IDS, "reference_contexts": IDS},
        {"retrieved_files": IDS, "ground_truth": TEXTS},
    ],
)
def test_graded_answers_may_list_what_was_retrieved(lists):
    columns = {"user_input": QUESTIONS, "response": TEXTS, "faithfulness": GOOD} | lists
    found = guess(columns)
    assert (found.roles.task, found.doubt) == ("graded", None)
    assert guess(columns, task="ranking").roles.task == "ranking"


def test_lists_of_ids_stay_a_ranking_beside_their_own_figures():
    columns = {"question": QUESTIONS, "retrieved_ids": IDS, "gold_ids": IDS, "recall": GOOD}
    assert guess(columns).roles.task == "ranking"


@pytest.mark.parametrize(
    ("words", "task"), [(["Incorrect", "Correct"], "graded"), (["low", "high"], "regression")]
)
def test_a_result_beside_questions_is_a_grade_if_its_words_say_so(words, task):
    questions = [f"What is the dose for case {row}?" for row in range(len(Y))]
    columns = {"question": questions, "llm_answer": NEAR, "true_answer": V}
    assert guess(columns | {"result": np.array(words)[Y]}).roles.task == task
