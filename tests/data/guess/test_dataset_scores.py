"""Tables of scores with several metrics, parts or variants of a model."""

import polars as pl
import pytest
from guessing import table_of, typed

from modelacc_gui import InputError, rank, simplest
from modelacc_gui.analyses.score_choice import dataset_score_choice
from modelacc_gui.data.guess.dataset_roles import numbered_units
from modelacc_gui.data.guess.table_kind import likely_kinds
from modelacc_gui.data.loading import interpret
from modelacc_gui.data.profile import Columns
from modelacc_gui.data.roles import DatasetRoles, FoldRoles, Input
from modelacc_gui.data.table import Source

LONG = "dataset,model,{},{} / a,x,.9,.9 / a,y,.8,.1 / b,x,.7,.8 / b,y,.6,.2"


def winner(found):
    return min(found["models"], key=lambda model: model["mean_rank"])["name"]


@pytest.mark.parametrize(
    ("first", "second", "taken", "best"),
    [
        ("loss", "auc", "auc", "x"),
        ("r2", "rmse", "rmse", "y"),
        ("cliff_rmse", "rmse", "rmse", "y"),
        ("acc5", "acc1", "acc1", "x"),
    ],
)
def test_the_usual_metric_ranks_the_models(first, second, taken, best):
    found = rank(typed(LONG.format(first, second)))
    assert winner(found) == best
    assert found["warnings"][0].startswith(f"The score is '{taken}'. The table also has '{first}'.")


def test_two_variants_of_one_metric_are_asked_about():
    with pytest.raises(InputError, match="'inner_rmse' or 'outer_rmse'"):
        rank(typed(LONG.format("inner_rmse", "outer_rmse")))


def test_a_metric_that_some_datasets_lack_gives_way():
    text = LONG.format("auc", "accuracy") + " / c,x,,.5 / c,y,,.4"
    assert rank(typed(text))["datasets"] == ["a", "b", "c"]


def test_a_metric_that_one_model_lacks_gives_way_and_is_named():
    rows = [
        f"{dataset},m{model},{model / 9 if model else ''},.{model}"
        for dataset in "ab"
        for model in range(5)
    ]
    found = rank(typed(" / ".join(["dataset,model,auc,accuracy", *rows])))
    assert found["warnings"][0].startswith("The score is 'accuracy'. The table also has 'auc'.")


def test_a_baselines_score_ranks_no_models():
    text = "dataset,model,accuracy,baseline_auc / a,x,.8,.5 / a,y,.9,.5 / b,x,.6,.4 / b,y,.7,.4"
    assert rank(typed(text))["roles"]["values"] == ["accuracy"]


def test_a_wide_table_of_two_metrics_is_asked_about():
    text = "dataset,gp_r2,xgb_r2,gp_rmse,xgb_rmse / a,.7,.5,.6,.9 / b,.6,.2,.8,1.2"
    with pytest.raises(InputError, match="in 'gp_rmse', 'xgb_rmse' or in 'gp_r2', 'xgb_r2'"):
        rank(typed(text))


def test_numbered_datasets_come_before_their_kind_of_task():
    rows = [f"{number},binary,{model},.{number}" for number in (3, 6) for model in "xy"]
    assert rank(typed(" / ".join(["dataset_id,task,model,auc", *rows])))["datasets"] == ["3", "6"]


def test_a_datasets_name_comes_before_its_number():
    text = "task_id,dataset,model,auc / 7,a,x,.9 / 7,a,y,.8 / 3,b,x,.7 / 3,b,y,.6"
    assert rank(typed(text))["datasets"] == ["a", "b"]


def by_part(keys, scores):
    """Each of the keys with its scores on training, validation and test rows."""
    parts = ("Train", "val", "test")
    return [
        f"{key},{part},{score}"
        for key, own in zip(keys, scores, strict=True)
        for part, score in zip(parts, own, strict=True)
    ]


@pytest.mark.parametrize("dataset", ["dataset", "corpus"])
@pytest.mark.parametrize("given", [{}, {"value": "accuracy", "higher_is_better": True}])
def test_datasets_are_ranked_by_their_test_rows_alone(dataset, given):
    rows = by_part(["a,x", "a,y", "b,x", "b,y"], [(1, 0.9, 0.6), (0.7, 0.7, 0.7)] * 2)
    found = rank(typed(" / ".join([f"{dataset},model,stage,accuracy", *rows])), **given)
    assert winner(found) == "y"
    assert found["warnings"] == ["Each score is from one part of 'stage': 'test'."]


def test_a_dataset_that_has_only_validation_rows_stays():
    rows = by_part(["a,x", "a,y"], [(1, 0.9, 0.6), (0.7, 0.7, 0.7)])
    rows += ["b,x,val,.1", "b,y,val,.2", "c,x,Train,.9", "c,y,Train,.2"]
    found = rank(typed(" / ".join(["dataset,model,split,accuracy", *rows])))
    assert found["datasets"] == ["a", "b"]
    assert [each["mean_rank"] for each in found["models"]] == [2, 1]


def test_parts_that_are_named_as_the_datasets_stay():
    rows = by_part("xy", [(1, 0.9, 0.6), (0.7, 0.7, 0.7)])
    found = rank(typed(" / ".join(["model,split,accuracy", *rows])), dataset="split")
    assert found["datasets"] == ["Train", "val", "test"]


def test_a_search_chooses_by_its_validation_rows_alone():
    rows = by_part([2, 4, 8], [(0.7, 0.7, 0.7), (0.8, 0.75, 0.7), (1, 0.72, 0.8)])
    found = simplest(typed(" / ".join(["max_depth,split,accuracy", *rows])))
    assert found["best"]["mean"] == 0.75


def test_what_a_model_was_tuned_on_is_a_setting():
    rows = by_part([2, 4], [(0.7, 0.7, 0.7), (0.9, 0.75, 0.7)])
    found = simplest(typed(" / ".join(["max_depth,tuned_on,accuracy", *rows])))
    assert found["best"]["mean"] == 0.9


def test_splits_that_are_folds_are_all_taken():
    text = "max_depth,split,accuracy / 2,a,.5 / 2,b,.7 / 4,a,.7 / 4,b,.9"
    assert simplest(typed(text))["best"]["mean"] == pytest.approx(0.8)


def with_variants(column, values):
    rows = [
        f"{dataset},{model},{value},{score}"
        for dataset in "ab"
        for model, scores in (("svm", (0.9, 0.1)), ("knn", (0.6, 0.7)))
        for value, score in zip(values, scores, strict=True)
    ]
    return typed(" / ".join([f"dataset,model,{column},auc", *rows]))


@pytest.mark.parametrize("column", ["descriptor", "features"])
def test_variants_of_a_model_are_ranked_apart(column):
    found = rank(with_variants(column, ("graph", "bits")))
    assert winner(found) == "svm + graph"
    assert found["roles"]["model_column"] == f"model + {column}"


@pytest.mark.parametrize("column", ["seed", "max_features", "dataset_version"])
def test_repeats_of_a_model_are_averaged(column):
    assert winner(rank(with_variants(column, (1, 2)))) == "knn"


def test_a_named_column_of_models_is_not_joined():
    assert winner(rank(with_variants("descriptor", "uv"), model_column="model")) == "knn"


def test_a_variant_for_each_dataset_makes_no_new_model():
    text = "dataset,model,scaler,auc / a,x,u,.9 / a,y,v,.8 / b,x,v,.7 / b,y,u,.6"
    assert winner(rank(typed(text))) == "x"


def test_the_finest_of_the_named_columns_holds_the_datasets():
    rows = [
        f"{task},{dataset},{model},{score}"
        for task, dataset in ("pa", "pb", "qc")
        for model, score in (("x", 0.9), ("y", 0.8))
    ]
    found = rank(typed(" / ".join(["task,downstream_dataset,model,auc", *rows])))
    assert found["datasets"] == ["a", "b", "c"]


def test_the_share_of_right_directions_is_not_the_usual_accuracy():
    assert winner(rank(typed(LONG.format("directional_accuracy", "rmse")))) == "y"


@pytest.mark.parametrize(
    ("header", "models"),
    [
        ("x train acc,x test acc,y train acc,y test acc", ["x test acc", "y test acc"]),
        ("u,LiteTime,v,fit_seconds", ["u", "LiteTime", "v"]),
        (
            "base,self_training,test_time_aug,lasso_cv",
            ["base", "self_training", "test_time_aug", "lasso_cv"],
        ),
        ("w_seconds,x_seconds,y_seconds,z_seconds", [f"{each}_seconds" for each in "wxyz"]),
    ],
)
def test_training_scores_and_times_are_no_further_models(header, models):
    found = rank(typed(f"dataset,{header} / a,.9,.8,.7,.6 / b,.8,.7,.6,.5"), higher_is_better=True)
    assert [each["name"] for each in found["models"]] == models


UNNAMED = "lang,team,auc / en,x,.9 / en,y,.8 / es,x,.7 / es,y,.6"


@pytest.mark.parametrize("given", [{}, {"value": "auc"}])
def test_which_of_two_unnamed_columns_holds_the_models_is_asked(given):
    with pytest.raises(InputError, match="The model's name could be 'team' or 'lang'"):
        rank(typed(UNNAMED), **given)


@pytest.mark.parametrize("given", [{"dataset": "lang"}, {"model_column": "team"}])
def test_one_of_them_settles_the_other(given):
    assert winner(rank(typed(UNNAMED), **given)) == "x"


def test_a_known_algorithm_settles_which_holds_the_models():
    assert winner(rank(typed(UNNAMED.replace(",x,", ",svm,")))) == "svm"


def test_two_parts_are_enough_to_keep_apart():
    text = "depth,split,auc / 2,train,.9 / 2,test,.6 / 4,train,.7 / 4,test,.7"
    assert simplest(typed(text))["best"]["mean"] == 0.7


def picker_of(text):
    return dataset_score_choice(interpret(table_of(typed(text)), Input(Source(), DatasetRoles())))


def test_the_picker_reads_the_table_by_another_metric():
    [choice] = picker_of(LONG.format("auc", "loss"))
    picked = choice.change("loss").wanted.roles
    assert [key for key, _ in choice.options] == ["auc", "loss"]
    assert (picked.values, picked.higher_is_better) == (("loss",), False)


@pytest.mark.parametrize("other", ["train_auc", "auc_std", "rows"])
def test_a_lone_metric_has_no_picker(other):
    assert picker_of(LONG.format("auc", other)) == []


def searched(variants):
    rows = [
        {"dataset": dataset, "method": method, "len": aim, "accuracy": 0.5 + place / 10}
        for dataset in "abc"
        for place, (method, aim) in enumerate(variants)
    ]
    return [model["name"] for model in rank(pl.DataFrame(rows))["models"]]


def test_words_that_only_some_models_have_name_their_variants():
    found = searched([("plain", "none"), ("greedy", "speed"), ("greedy", "fit")])
    assert sorted(found) == ["greedy + fit", "greedy + speed", "plain + none"]


@pytest.mark.parametrize(
    "variants",
    [
        [("plain", "day"), ("plain", "night"), ("greedy", "day"), ("greedy", "night")],
        [("plain", "try 1"), ("greedy", "try 1"), ("greedy", "try 2")],
        [("plain", "plain_0"), ("plain", "plain_1"), ("greedy", "best_0"), ("greedy", "best_1")],
        [("plain", "done"), ("plain", "done"), ("greedy", "done"), ("greedy", "late")],
    ],
    ids=["shared by all", "numbered", "named runs", "uneven"],
)
def test_other_words_mark_repeats(variants):
    assert sorted(searched(variants)) == ["greedy", "plain"]


def test_a_score_that_one_model_never_has_gives_way():
    text = "dataset,model,val_auc,test_auc / a,x,,.9 / a,y,.8,.1 / b,x,,.8 / b,y,.6,.2"
    assert winner(rank(typed(text))) == "x"


BOARD = "{},maths acc,{},dates acc / greedy,91,{},70 / voting,94,{},75"


@pytest.mark.parametrize(
    ("name", "cells", "datasets"),
    [
        ("tokens", (2200, 8100), 2),
        ("tokens", (2, 8), 2),
        ("chess", (50, 40), 3),
        ("random guess", (2, 8), 3),
        ("svm", (2, 8), 3),
    ],
)
def test_beside_one_metric_a_column_on_another_scale_is_no_dataset(name, cells, datasets):
    table = table_of(typed(BOARD.format("baseline", name, *cells)))
    given = DatasetRoles(higher_is_better=True)
    roles = interpret(table, Input(Source("board.csv"), given)).input.roles
    assert (roles.model_column, len(roles.values)) == ("baseline", datasets)


@pytest.mark.parametrize("name", ["mAP", "MAP@5"])
def test_mean_average_precision_comes_before_precision(name):
    assert winner(rank(typed(LONG.format("precision", name).replace(".9,.9", ".1,.9")))) == "x"


@pytest.mark.parametrize("name", ["Outlier Perc", "dimensions"])
def test_what_describes_a_dataset_is_no_model(name):
    text = f"data,{name},lof,knn / a,14.6,.7,.8 / b,9.6,.6,.9"
    models = rank(typed(text), higher_is_better=True)["models"]
    assert [each["name"] for each in models] == ["lof", "knn"]


def test_words_that_only_name_the_seeds_mark_repeats():
    runs = ["x,0,red", "x,1,blue", "y,0,pink", "y,1,grey"]
    rows = [f"{dataset},{run},.{place}" for dataset in "ab" for place, run in enumerate(runs)]
    assert len(rank(typed(" / ".join(["dataset,model,seed,tag,auc", *rows])))["models"]) == 2


def test_a_baseline_beside_the_datasets_is_a_model():
    text = "dataset,baseline,ours / a,.8 ± .01,.9 ± .01 / b,.6 ± .02,.7 ± .01".replace(".", "0.")
    assert winner(rank(typed(text), higher_is_better=True)) == "ours"


def test_a_search_is_not_chosen_on_the_test_rows_for_lack_of_a_validation_score():
    found = simplest(typed("depth,val_auc,test_auc / 1,,.9 / 2,.6,.8 / 3,.7,.5"))
    assert found["best"]["mean"] == 0.7


@pytest.mark.parametrize(("cells", "is_kept"), [((-3.5, -2.5), True), ((-90, -70), False)])
def test_negative_scores_have_a_scale_too(cells, is_kept):
    text = "dataset,svm r2,knn r2,ours / a,-4.5,-5.5,{} / b,-2.5,-3.5,{}".format(*cells)
    models = [each["name"] for each in rank(typed(text), higher_is_better=True)["models"]]
    assert ("ours" in models) == is_kept


def test_a_baselines_counts_are_no_model():
    text = "task,baseline_total,baseline_acc,ours_acc / a,165,.35,.4 / b,100,.5,.6"
    assert [each["name"] for each in rank(typed(text))["models"]] == ["baseline_acc", "ours_acc"]


def test_metrics_under_one_another_need_no_column_named_for_datasets():
    rows = [
        f"{model},{case},{metric},{value}"
        for model, scores in {"svm": (0.9, 0.1), "knn": (0.7, 0.3)}.items()
        for case in ("iris", "wine")
        for metric, value in zip(("accuracy", "loss"), scores, strict=True)
    ]
    table = table_of(typed(" / ".join(["Algorithm,Instance,MetricName,MetricValue", *rows])))
    roles = interpret(table, Input(Source("results.csv"))).input.roles
    assert (roles.dataset, roles.values) == ("Instance", ("accuracy",))


IDS = [871, 104, 233, 950, 12, 407, 55, 610]


def on_units(**keys):
    """Three models on eight units."""
    rows = [
        {name: values[place] for name, values in keys.items()}
        | {"model": model, "rmse": 9.5 - place + handicap}
        for model, handicap in (("rf", 0.4), ("lgbm", 0.1), ("svm", 0.2))
        for place in range(8)
    ]
    return table_of(pl.DataFrame(rows).to_dict(as_series=False))


@pytest.mark.parametrize(
    ("keys", "kinds"),
    [
        ({"subject": IDS}, [DatasetRoles]),
        ({"meter_id": IDS}, [DatasetRoles, FoldRoles]),
        ({"config_id": IDS}, [FoldRoles]),
        ({"turbine": range(1, 9)}, [DatasetRoles, FoldRoles]),
        ({"turbine": range(8)}, [DatasetRoles, FoldRoles]),
        ({"subject": IDS, "max_depth": [3, 5] * 4}, [FoldRoles]),
    ],
)
def test_people_are_datasets_and_other_ids_may_be(keys, kinds):
    assert list(map(type, likely_kinds(on_units(**keys)))) == kinds


@pytest.mark.parametrize("other", ["epoch", "predicted_sales"])
def test_people_do_not_outweigh_epochs_or_predictions(other):
    table = on_units(subject=IDS, **{other: range(8)})
    assert not isinstance(likely_kinds(table)[0], DatasetRoles)


@pytest.mark.parametrize(("words", "dataset"), [("abcdefgh", "place"), ("aaabbbcc", "meter_id")])
def test_words_name_the_units_unless_they_lump_them(words, dataset):
    table = on_units(meter_id=IDS, place=list(words))
    assert interpret(table, Input(Source(), DatasetRoles())).input.roles.dataset == dataset


def test_a_truth_that_nothing_predicts_only_describes_the_scores():
    keys = [(d, m, t) for d in "abcd" for m in ("rf", "svm") for t in ("gold", "silver")]
    columns = dict(zip(("dataset", "model", "truth"), zip(*keys, strict=True), strict=True))
    table = table_of(columns | {"accuracy": [0.9 - place / 50 for place in range(len(keys))]})
    assert interpret(table, Input(Source())).input.roles.values == ("accuracy",)


@pytest.mark.parametrize("name", ["target", "outcome_name"])
def test_outcomes_are_datasets_though_each_has_folds(name):
    keys = [(m, t, fold) for m in ("rf", "svm") for t in ("p53", "egfr") for fold in range(3)]
    columns = dict(zip(("model", name, "fold"), zip(*keys, strict=True), strict=True))
    table = table_of(columns | {"accuracy": [0.9 - place / 50 for place in range(len(keys))]})
    assert interpret(table, Input(Source())).input.roles.dataset == name


@pytest.mark.parametrize(
    "keys",
    [
        {"turbine": range(2, 10)},
        {"turbine": [1, 2, 4, 8, 16, 32, 64, 128]},
        {"epochs": range(1, 9)},
        {"param_width": range(1, 9)},
        {"n_harmonics": range(1, 9)},
        {"index": range(8)},
    ],
)
def test_settings_and_counts_number_no_units(keys):
    assert numbered_units(Columns(on_units(**keys)), "model") == []
