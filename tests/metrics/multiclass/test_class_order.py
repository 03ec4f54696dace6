import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage, to_tree

from modelacc_gui.metrics.multiclass.class_order import confusion_order


@pytest.mark.parametrize("classes", [2, 3, 8, 60])
def test_the_order_of_classes_keeps_each_of_scipys_clusters_together(classes):
    matrix = np.random.default_rng(classes).exponential(size=(classes, classes)) ** 3
    shares = matrix / matrix.sum(axis=1, keepdims=True)
    distances = (2 - shares - shares.T)[np.triu_indices(classes, 1)]
    order = confusion_order(matrix)
    assert sorted(order) == list(range(classes))
    places = np.argsort(order)
    for cluster in to_tree(linkage(distances, "average"), rd=True)[1]:
        assert np.ptp(places[cluster.pre_order()]) == cluster.count - 1


def test_classes_that_are_never_confused_or_never_true_keep_their_order():
    matrix = np.diag([5.0, 0.0, 2.0, 7.0, 1.0])
    assert confusion_order(matrix).tolist() == [0, 1, 2, 3, 4]
    matrix[0, 3] = 1
    assert confusion_order(matrix).tolist() == [0, 3, 1, 2, 4]


def test_one_class_is_its_own_order():
    assert confusion_order(np.ones((1, 1))).tolist() == [0]
