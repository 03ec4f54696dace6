"""An order of the classes that puts those mistaken for each other side by side."""

import numpy as np

from modelacc_gui.metrics.arrays import Floats, Ints, ratio


def confusion_order(matrix: Floats) -> Ints:
    """The leaves of the average-linkage tree, found by following chains of nearest neighbours."""
    shares = np.nan_to_num(ratio(matrix, matrix.sum(axis=1, keepdims=True)))
    closeness = shares + shares.T
    np.fill_diagonal(closeness, -np.inf)
    # A cluster goes by its first class, so class 0 always names one.
    clusters = {index: [index] for index in range(len(matrix))}
    chain: list[int] = []
    while len(clusters) > 1:
        if not chain:
            chain.append(0)
        to_others = closeness[chain[-1]]
        nearest = int(to_others.argmax())
        if len(chain) == 1 or to_others[nearest] > to_others[chain[-2]]:
            chain.append(nearest)
            continue
        kept, gone = sorted((chain.pop(), chain.pop()))
        sizes = [len(clusters[kept]), len(clusters[gone])]
        closeness[kept] = np.average(closeness[[kept, gone]], axis=0, weights=sizes)
        closeness[:, kept] = closeness[kept]
        closeness[:, gone] = -np.inf
        clusters[kept] += clusters.pop(gone)
    return np.array(clusters[0])
