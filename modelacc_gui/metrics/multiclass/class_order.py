"""An order of the classes that puts those mistaken for each other side by side."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, ratio


def confusion_order(matrix: Floats) -> Ints:
    """The leaves of the average-linkage tree. At each fork, the earlier class's side leads."""
    from scipy.cluster.hierarchy import linkage

    classes = len(matrix)
    if classes < 2:
        return np.arange(classes)
    shares = np.nan_to_num(ratio(matrix, matrix.sum(axis=1, keepdims=True)))
    distances = 2 - (shares + shares.T)[np.triu_indices(classes, 1)]
    clusters = [[index] for index in range(classes)]
    for left, right in linkage(distances, "average")[:, :2].astype(int):
        first, second = sorted((clusters[left], clusters[right]))
        clusters.append(first + second)
    return np.array(clusters[-1])
