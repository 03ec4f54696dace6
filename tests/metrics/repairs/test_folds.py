import numpy as np

from modelacc_gui.metrics.repairs.folds import folds_of_groups, folds_of_rows


def test_a_group_is_in_one_fold():
    groups = np.random.default_rng(0).permutation(np.arange(200) % 23)
    folds = folds_of_groups(groups, seed=0)
    assert len(set(zip(groups, folds, strict=True))) == 23
    assert set(folds) == set(range(5))


def test_a_rare_class_is_shared_out_evenly():
    is_positive = np.random.default_rng(0).permutation(500) < 10
    folds = folds_of_rows(500, 0, is_positive)
    assert np.bincount(folds[is_positive]).tolist() == [2] * 5
    assert np.bincount(folds).tolist() == [100] * 5


def test_the_seed_decides_the_folds():
    assert (folds_of_rows(50, 3) == folds_of_rows(50, 3)).all()
    assert (folds_of_rows(50, 3) != folds_of_rows(50, 4)).any()
