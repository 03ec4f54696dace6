"""Where the labels are, in tables whose rows have several."""

import json

import numpy as np
import polars as pl
import pytest
from guessing import CHANCE, COIN, FAIR, GOOD, RATER, SAID, SIZE, K, V, Y, table_of

from modelacc_gui import evaluate_table
from modelacc_gui.data.guess.multilabel_roles import guess_multilabel
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import Output, Roles
from modelacc_gui.data.table import Table
from modelacc_gui.errors import InputError

SETS = np.resize(["a", "b", "a|b", "b|c", "c"], SIZE)
OTHER_SETS = np.roll(SETS, 1)
HOT = [json.dumps(row) for row in np.column_stack([Y, COIN, SAID]).tolist()]
SOFT = [json.dumps(row) for row in np.column_stack([GOOD, CHANCE, FAIR]).tolist()]
SPACED = ["a", "b", "c", "d", "a b", "a c", "a d", "b c", "b d", "c d", "a b c", "b c d", "a c d"]
FLAGS = {"a": Y, "b": COIN, "c": RATER}
SCORES = {"a": GOOD, "b": CHANCE, "c": FAIR}


def found(columns, outputs=(), arrays=None, **given):
    table = Table(pl.DataFrame(columns), arrays=arrays) if arrays else table_of(columns)
    free = Columns(table)
    return guess_multilabel(free.claim_roles(Roles(**given)), free, outputs)


def named(template, columns):
    return {template.format(label): values for label, values in columns.items()}


def summary(roles):
    """The truth's columns, and each model's."""
    if roles is None:
        return None
    return " ".join(roles.truth_columns), ["+".join(model.columns) for model in roles.models]


@pytest.mark.parametrize(
    ("cells", "delimiter"),
    [
        (["a", "b", "a;b"], ";"),
        (["a", "b", "c", "a,b,c"], ","),
        (["a", "a|b"], None),
        (["a|b", "a|c", "b|c"], None),
        (["a|b", "b|c", "c|d"], None),
        (["a|b", "b|c", "c|d", "e"], "|"),
        (["a,b", "b,c", "c,d", "e"], None),
        (["a|b", "b|c", "e"], None),
        (["a|a", "b|b", "e"], None),
        (["pet|cat", "pet|dog|pug", "wild|owl", "none"], None),
        (["1", "2", "1,2", "x", "y", "x,y"], None),
        (["1", "2", "1|2"], "|"),
        (["1", "2", "1;2", "x;y", "y;z", "z"], ";"),
        (["['a']", "['a', 'b']"], ""),
        (["['a', 'c']", "['a', 'b']"], ""),
        (["(0, 10]", "(10, 20]"], None),
        (SPACED, " "),
        (SPACED[:12], " "),
        (SPACED[:11], None),
        ([*SPACED[:10], "b a", "c a", "d a"], None),
        ([*SPACED[:11], "e f g h"], " "),
        ([*SPACED[:11], "e f g h i"], None),
        (["a", *SPACED[4:], "b a", "c a"], None),
        (["a", "b", *SPACED[4:], "b a"], " "),
    ],
)
def test_what_parts_the_labels_of_a_set(cells, delimiter):
    roles = found({"labels": cells, "pred": cells})
    assert (roles and roles.delimiter) == delimiter


@pytest.mark.parametrize(
    ("cells", "delimiter"), [(["a", "b"], "|"), (["a;b", "c"], ";"), (["(0, 10]", "(10, 20]"], "")]
)
def test_asked_for_labels_take_the_likeliest_delimiter(cells, delimiter):
    assert found({"labels": cells, "pred": cells}, task="multilabel").delimiter == delimiter


@pytest.mark.parametrize(
    ("columns", "delimiter"),
    [
        ({"labels": ["a;b", "c"], "pred": ["a", "b"]}, ";"),
        ({"labels": ["a;b", "c"], "pred": ["a", "b"], "pred_2": ["[a]", "[b]"]}, ";"),
        ({"labels": ["a,b", "c"], "pred": ["a", "b"]}, None),
        ({"labels": ["a;b", "c"], "pred": ["[a]", "[b]"]}, None),
        ({"labels": ["a;b", "c"], "note": ["a", "b"], "pred": ["c", "c"]}, None),
        ({"labels": ["a;b", "c"], "score": [1, 2], "pred": ["a", "b"]}, ";"),
    ],
)
def test_a_model_can_show_the_delimiter(columns, delimiter):
    roles = found(columns)
    assert (roles and roles.delimiter) == delimiter


@pytest.mark.parametrize(
    ("others", "models"),
    [
        ({"pred": OTHER_SETS, "note": SETS, "BERT": SETS, "score": V}, ["pred", "BERT"]),
        ({"pred": np.resize(["x", "y"], SIZE)}, None),
        (named("p_{}", SCORES), ["p_a+p_b+p_c"]),
        (SCORES, ["a+b+c"]),
        (named("count_{}", SCORES), None),
        ({"p_a": GOOD, "p_b": FAIR}, None),
        ({"scores": SOFT}, ["scores"]),
        ({"pred": HOT}, None),
    ],
)
def test_the_models_of_sets(others, models):
    assert summary(found({"tags": SETS, **others})) == (models and ("tags", models))


@pytest.mark.parametrize(
    "others", [{"odd": np.resize(["x", "y"], SIZE)}, named("count_{}", SCORES)]
)
def test_named_outputs_need_no_telling_name(others):
    outputs = [Output("score", name) for name in others]
    roles = found({"kinds": SETS, "pred": OTHER_SETS, **others}, outputs, truth="kinds")
    assert summary(roles) == ("kinds", ["+".join(others)])


def test_lists_of_flags_go_by_position():
    assert found({"labels": HOT, "pred": HOT}).models[0].by_position == ("pred",)


@pytest.mark.parametrize("given", [{"task": "multiclass"}, {"positive": "a"}])
def test_another_task_has_no_sets(given):
    assert found({"tags": SETS, "pred": SETS}, **given) is None


def test_asked_for_labels_that_are_nowhere_are_refused():
    with pytest.raises(InputError, match="No labels were found"):
        found({"y": Y, "pred": SAID}, task="multilabel")


TWINS = SCORES | named("{} (truth)", FLAGS)


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        (TWINS, "abc"),
        (TWINS | {"a": np.where(SAID, "yes", "no")}, "abc"),
        (TWINS | {"a": SETS}, None),
        (TWINS | {"c (truth)": K}, "ab"),
        (TWINS | {"c (truth)": K, "d": V, "d (truth)": V}, "ab"),
        (TWINS | {"c (truth)": K, "d": V, "d (truth)": V, "e": V, "e (truth)": V}, None),
        ({"a": GOOD, "a (truth)": Y}, None),
        ({"a (kg)": Y, "b (kg)": COIN}, None),
        (TWINS | {"class": GOOD, "class (truth)": Y}, ["a", "b", "c", "class"]),
        (TWINS | {"label": GOOD, "label (truth)": Y}, None),
        (TWINS | {"c (truth)": K - 1}, "abc"),
    ],
)
def test_two_files_with_one_header(columns, labels):
    expected = labels and (" ".join(f"{each} (truth)" for each in labels), ["+".join(labels)])
    assert summary(found(columns)) == expected


@pytest.mark.parametrize(
    ("arrays", "expected"),
    [
        ({"y_true": "a b", "out": "p q"}, ("a b", ["p+q"])),
        ({"out": "p q", "y_true": "a b", "wide": "p q r", "narrow": "r"}, ("a b", ["p+q"])),
        ({"y_true": "a b", "z": "p q"}, ("a b", ["p+q"])),
        ({"y_true": "a r", "out": "p q"}, None),
        ({"mask": "a b", "out": "p q"}, None),
        ({"y_true": "a b"}, None),
        ({"out": "p q"}, ("a b", ["p+q"])),
        ({"out": "p q r"}, None),
        ({"out": "p"}, None),
        ({"out": "p", "mask": "a"}, None),
    ],
)
def test_arrays_of_labels(arrays, expected):
    columns = {"a": Y, "b": COIN, "p": GOOD, "q": CHANCE, "r": FAIR}
    parts = {name: tuple(own.split()) for name, own in arrays.items()}
    assert summary(found(columns, arrays=parts)) == expected


PROBS = named("prob_{}", SCORES)
TRUES = named("true_{}", FLAGS)
PAIRED = ("true_a true_b true_c", ["prob_a+prob_b+prob_c"])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (TRUES | PROBS, PAIRED),
        (TRUES | PROBS | {"true_d": V}, PAIRED),
        (TRUES | named("pred_{}", FLAGS) | PROBS, PAIRED),
        (TRUES | PROBS | named("pred_{}", FLAGS), PAIRED),
        (TRUES | PROBS | {"class": K}, PAIRED),
        (TRUES | PROBS | {"label": K}, None),
        (TRUES | PROBS | {"prob_d": GOOD}, None),
        (TRUES | PROBS | {"true_c": K}, None),
        (named("has_{}", FLAGS) | PROBS, None),
        (TRUES | named("count_{}", SCORES), None),
        (FLAGS | named("{}_pred", FLAGS), ("a b c", ["a_pred+b_pred+c_pred"])),
        (
            TRUES | PROBS | {"true_d": Y, "prob_d": GOOD} | named("svm_score_{}", SCORES),
            ("true_a true_b true_c true_d", ["prob_a+prob_b+prob_c+prob_d"]),
        ),
    ],
)
def test_a_pair_of_columns_for_each_label(columns, expected):
    assert summary(found(columns)) == expected


@pytest.mark.parametrize(("given", "is_found"), [({}, False), ({"task": "multilabel"}, True)])
def test_two_pairs_are_labels_only_when_asked(given, is_found):
    columns = {"true_a": Y, "true_b": COIN, "prob_a": GOOD, "prob_b": FAIR}
    assert (found(columns, **given) is not None) is is_found


@pytest.mark.parametrize(("outputs", "given"), [((), {"truth": "k"}), ([Output("score", "k")], {})])
def test_a_named_column_rules_out_pairs(outputs, given):
    assert found(TRUES | PROBS | {"k": K}, outputs, **given) is None


def flags_of(sets, template):
    return {template.format(label): [int(label in own) for own in sets] for label in "abc"}


def test_a_label_that_is_only_ever_predicted_counts_against_the_model():
    columns = {"labels": SETS} | flags_of(SETS, "{}_pred") | {"d_pred": COIN}
    right = sum(len(own.split("|")) for own in SETS)
    model = evaluate_table(pl.DataFrame(columns))["models"][0]
    assert model["micro_precision"] == pytest.approx(right / (right + COIN.sum()))


@pytest.mark.parametrize(("name", "values"), [("pred_d", K), ("pred_any", COIN), ("d", COIN)])
def test_a_count_or_a_summary_is_no_further_label(name, values):
    roles = found({"labels": SETS} | flags_of(SETS, "pred_{}") | {name: values})
    assert roles.models[0].columns == ["pred_a", "pred_b", "pred_c"]


def test_another_models_columns_are_no_further_labels():
    roles = found({"labels": SETS} | flags_of(SETS, "pred_{}") | flags_of(SETS, "pred_svm_{}"))
    assert [len(model.columns) for model in roles.models] == [3, 3]


def test_a_label_that_only_one_model_knows_is_left_to_neither():
    first = flags_of(SETS, "svm_pred_{}") | {"svm_pred_d": COIN}
    columns = {"labels": SETS} | first | flags_of(OTHER_SETS, "knn_pred_{}")
    assert evaluate_table(pl.DataFrame(columns))["classes"] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("order", "extra", "labels"),
    [
        ("a b c d", CHANCE, 3),
        ("d a b c", CHANCE, 3),
        ("a d b c", CHANCE, 4),
        ("a b c d", CHANCE / 9, 4),
        ("a b c d", COIN, 3),
    ],
)
def test_a_further_score_is_a_labels_if_it_is_low_or_stands_among_theirs(order, extra, labels):
    by_label = SCORES | {"d": extra}
    columns = {"labels": SETS} | {f"{each}_score": by_label[each] for each in order.split()}
    assert len(found(columns).models[0].columns) == labels
