"""A table of several curves."""

import polars as pl
import pytest

from modelacc_gui import InputError, learning_curve

SCORES = {
    ("svm", "words"): 0.5,
    ("svm", "letters"): 0.3,
    ("knn", "words"): 0.4,
    ("knn", "letters"): 0.1,
}
TABLE = pl.DataFrame(
    {
        "model": model,
        "inputs": inputs,
        "seed": seed,
        "train_size": size,
        "test_f1": score + size / 1000 + seed / 50,
    }
    for (model, inputs), score in SCORES.items()
    for seed in (0, 1)
    for size in (200, 100)
)


def scores(table=TABLE, **options):
    return [round(each["test"], 6) for each in learning_curve(table, **options)["sizes"]]


def test_the_first_curve_is_taken_with_its_seeds_averaged():
    assert scores() == [0.61, 0.71]


def test_the_curve_is_named_with_a_way_to_the_next():
    found = learning_curve(TABLE)
    assert found["roles"]["run"] == {"model": "svm", "inputs": "words"}
    assert found["warnings"][0].startswith(
        "Of the table's 4 curves, this is that of model = svm and inputs = words."
    )
    assert "inputs=letters" in found["warnings"][0]


@pytest.mark.parametrize(
    ("where", "first"), [("model=knn", 0.51), (["Model = knn", "inputs=letters"], 0.21)]
)
def test_a_curve_is_chosen_in_whole_or_in_part(where, first):
    assert scores(where=where)[0] == first


def test_models_are_averaged_as_folds():
    assert scores(fold="model", where="inputs=letters")[0] == 0.31


def test_complete_roles_take_no_new_guess():
    one_model = TABLE.filter(model="svm")
    assert scores(one_model, size="train_size", value="test_f1", higher_is_better=True)[0] == 0.51


def test_phases_of_one_log_are_no_curves():
    log = {
        "phase": ["frozen"] * 3 + ["free"] * 3,
        "epoch": range(6),
        "val_loss": [0.9, 0.8, 0.7, 0.6, 0.5, 0.4],
    }
    assert len(scores(log)) == 6


@pytest.mark.parametrize(
    ("where", "cause"), [("model", "COL=VALUE"), ("model=tree", "'svm', 'knn'")]
)
def test_a_curve_that_is_not_there_is_refused(where, cause):
    with pytest.raises(InputError, match=cause):
        learning_curve(TABLE, where=where)


def test_the_held_out_rows_of_a_long_log_are_its_curve():
    log = {"epoch": [1, 1, 2, 2], "phase": ["train", "val"] * 2, "loss": [0.5, 0.6, 0.2, 0.7]}
    assert scores(log) == [0.6, 0.7]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("random_state", [42, 7, 42, 7], [0.55, 0.75]),
        ("draw", [0, 1, 0, 1], [0.55, 0.75]),
        ("part", ["fold_1", "fold_2"] * 2, [0.55, 0.75]),
        ("tree_depth", [3, 4, 5, 6], [0.55, 0.75]),
        ("tree_depth", [1, 2, 1, 2], [0.5, 0.7]),
        ("bits", [64, 128, 64, 128], [0.5, 0.7]),
    ],
)
def test_repeats_are_averaged_where_settings_are_not(name, values, expected):
    table = {"train_size": [10, 10, 20, 20], name: values, "test_f1": [0.5, 0.6, 0.7, 0.8]}
    assert scores(table) == expected


def test_a_log_of_training_losses_alone_is_not_set_against_itself():
    log = {"epoch": [0, 1, 2], "train_loss_step": [5.5, 3.5, 2.5], "train_loss_epoch": [5.0, 3, 2]}
    found = learning_curve(pl.DataFrame(log))
    assert [(each["test"], each["train"]) for each in found["sizes"]] == [
        (5, None),
        (3, None),
        (2, None),
    ]


def test_a_log_follows_an_unusual_metric_before_its_training_loss():
    log = {"epoch": [0, 1, 2], "train_loss": [5.5, 3.5, 2.5], "perplexity": [9.5, 7.5, 8.5]}
    assert scores(pl.DataFrame(log)) == [9.5, 7.5, 8.5]


def test_the_seeds_of_a_named_run_are_averaged():
    log = pl.DataFrame(
        {"seed": seed, "run": run, "epoch": epoch, "val_loss": loss - epoch / 10 + seed / 50}
        for run, loss in ((1, 0.9), (2, 0.5))
        for seed in (0, 1)
        for epoch in (0, 1)
    )
    assert scores(log) == [0.91, 0.81]


@pytest.mark.parametrize(("points", "shown"), [(2, 4), (3, 3), (4, 4)])
def test_a_curve_at_sizes_of_its_own_has_three_points_at_least(points, shown):
    sizes = [10 * step + shift for shift in (0, 3) for step in range(1, points + 1)]
    table = {"shop": ["east"] * points + ["west"] * points, "train_size": sizes}
    assert len(scores(table | {"test_f1": [size / 100 for size in sizes]})) == shown
