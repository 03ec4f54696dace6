import numpy as np
import pytest
from pytest import approx
from scipy import special, stats
from scored_rows import group_means, pairwise_wins, t_interval
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint
from task_tables import LABELS, ROWS, TABLES, labelled

from modelacc_gui.data.roles import ModelColumns
from modelacc_gui.metrics.uncertainty.estimate import Estimate, undefined
from modelacc_gui.review.questions.asking import Asker
from modelacc_gui.review.state.review import Resampling
from modelacc_gui.tasks.class_figures import accuracy_share, class_score_influence, per_class_scores

TABLE = TABLES["multiclass"]()
CLASSES = sorted(LABELS)
CODES = np.searchsorted(CLASSES, TABLE["truth"])
SHARES = np.column_stack([TABLE[f"good_{label}"] for label in CLASSES])
SAID = SHARES.argmax(axis=1)
OWN = SHARES[np.arange(ROWS), CODES]
PER_ROW = {
    "log_loss": -np.log(OWN),
    "top_2_accuracy": 1.0 * ((OWN[:, None] < SHARES).sum(axis=1) < 2),
}
GROUPED = TABLE.with_roles(group="site")
LABELLED = labelled("multiclass", "cabcacb", "cbbcabc")


def per_class(table, rounds=0):
    found = Asker()(per_class_scores(table.rule().judged, 3, Resampling(rounds, seed=4)))
    return [scores for _, scores in found]


def test_labels_have_no_figure_of_scores():
    assert LABELLED.scores()["roc_auc"].reason == "'good' gives labels, not a score for each class"


def test_a_class_without_a_column_leaves_no_figure_of_scores():
    model = TABLE.roles.models[1]
    lacking = TABLE.with_roles(models=(ModelColumns("good", class_scores=model.class_scores[1:]),))
    assert lacking.scores()["log_loss"] == undefined("a class has no score column")


def test_one_true_class_has_no_auc():
    assert TABLE.scores(where="truth=cat")["roc_auc"] == undefined("the truth has only one class")


def test_accuracy_has_wilsons_interval():
    expected = proportion_confint((CODES == SAID).sum(), ROWS, method="wilson")
    assert TABLE.scores()["accuracy"].interval == approx(expected)


def test_grouped_accuracy_is_worth_the_trials_that_give_its_variance():
    shares = group_means(CODES == SAID, TABLE["site"])
    effective = min(ROWS, shares.mean() * (1 - shares.mean()) / stats.sem(shares) ** 2)
    found = Asker()(accuracy_share(GROUPED.rule().judged))
    assert (found.value, found.effective, found.dof) == approx((shares.mean(), effective, 29))


@pytest.mark.parametrize("key", PER_ROW)
def test_a_grouped_mean_has_the_interval_of_its_groups(key):
    assert GROUPED.scores()[key].interval == approx(
        t_interval(group_means(PER_ROW[key], TABLE["site"]))
    )


@pytest.mark.parametrize("key", PER_ROW)
def test_a_mean_of_independent_rows_waits_for_the_bootstrap(key):
    assert TABLE.scores()[key] == Estimate(approx(PER_ROW[key].mean()))


@pytest.mark.parametrize(("table", "groups"), [(TABLE, np.arange(ROWS)), (GROUPED, TABLE["site"])])
def test_the_macro_auc_has_its_interval_on_the_logit_scale(table, groups):
    auc = sk.roc_auc_score(CODES, SHARES, multi_class="ovr")
    influences = np.zeros(ROWS)
    for code in range(6):
        is_own = code == CODES
        wins = pairwise_wins(is_own, SHARES[:, code])
        for rows, axis in ((is_own, 1), (~is_own, 0)):
            influences[rows] += (wins.mean(axis=axis) - wins.mean()) / rows.mean() / 6
    reach = np.array(t_interval(group_means(influences, groups)))
    expected = special.expit(special.logit(auc) + reach / (auc * (1 - auc)))
    assert table.scores()["roc_auc"].interval == approx(expected)


@pytest.mark.parametrize(
    ("table", "key"),
    [(TABLE, "roc_auc_hand_till"), (TABLE, "kappa"), (LABELLED, "roc_auc"), (LABELLED, "log_loss")],
)
def test_other_figures_have_no_influence(table, key):
    assert class_score_influence(Asker(), table.rule().judged, key) is None


@pytest.mark.parametrize("table", [TABLE, GROUPED])
def test_each_classs_figures_are_scikit_learns(table):
    expected = sk.fbeta_score(CODES, SAID, beta=3, average=None)
    assert [each["fbeta"].value for each in per_class(table)] == approx(expected)


@pytest.mark.parametrize(
    ("roles", "rounds", "method"),
    [
        ({}, 0, "Wilson"),
        ({}, 9, "Wilson"),
        ({"group": "site"}, 9, "Wilson on groups"),
        ({"weight": "heft"}, 0, ""),
    ],
)
def test_a_classs_interval_suits_its_rows(roles, rounds, method):
    assert per_class(TABLE.with_roles(**roles), rounds)[0]["recall"].method == method


def test_a_class_of_weighted_rows_is_resampled_from_the_rows():
    picks = np.random.default_rng(4).integers(0, ROWS, (20, ROWS))
    draws = np.average((SAID == 2)[picks], weights=(TABLE["heft"] * (CODES == 2))[picks], axis=1)
    found = per_class(TABLE.with_roles(weight="heft"), 20)[2]["recall"]
    assert found.interval == approx(np.quantile(draws, [0.025, 0.975]))


def test_progress_through_grouped_classes_is_the_share_done():
    shares = []
    Asker(progress=shares.append)(per_class_scores(GROUPED.rule().judged, 1, Resampling()))
    assert [share for share in shares if share >= 0] == approx(np.arange(6) / 6)
