import pytest
from panel_support import pages_of, prices, regression

from modelacc_gui.analyses.datasets.panels import RANK_TESTS, RANKS
from modelacc_gui.analyses.datasets.topic import DATASETS
from modelacc_gui.review.state.review import Review


@pytest.mark.parametrize(
    ("make", "docks"),
    [
        (lambda: regression(dataset_column="town"), (RANKS, RANK_TESTS)),
        (lambda: Review(dataset_files=(regression().data,)), (RANKS, RANK_TESTS)),
        (regression, (RANKS,)),
        (lambda: regression(models=("far",)), ()),
        (lambda: regression(prices().drop("town", "area")), ()),
        (Review, ()),
    ],
)
def test_ranks_need_several_models_on_several_datasets(make, docks):
    assert pages_of(DATASETS, make()).get("datasets", ()) == docks
    assert bool(DATASETS.chapters(make())) == (RANK_TESTS in docks)
