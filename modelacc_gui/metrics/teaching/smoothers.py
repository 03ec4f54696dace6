"""The lab's model families. Each fits all its levels of flexibility at once, for x in [0, 1]."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from numpy.polynomial.legendre import legvander

from modelacc_gui.metrics.arrays import Floats

_MOST_KNOTS = 40
_CUBIC = 3


def fit_polynomials(x: Floats, y: Floats, at: Floats, degrees: Floats) -> Floats:
    """Least squares in the Legendre basis, which stays stable where powers of x do not."""
    top = int(degrees.max())
    q, r = np.linalg.qr(legvander(2 * x - 1, top))
    projected = q.T @ y
    basis = legvander(2 * at - 1, top)
    sizes = np.minimum(degrees.astype(int) + 1, len(np.unique(x)))
    return np.array([basis[:, :p] @ np.linalg.lstsq(r[:p, :p], projected[:p])[0] for p in sizes])


def fit_neighbours(x: Floats, y: Floats, at: Floats, counts: Floats) -> Floats:
    nearest = np.argsort(np.abs(at[:, None] - x), axis=1, kind="stable")
    return np.asarray((np.cumsum(y[nearest], axis=1)[:, counts.astype(int) - 1] / counts).T)


def fit_splines(x: Floats, y: Floats, at: Floats, freedoms: Floats) -> Floats:
    """Cubic smoothing splines, each penalised to the given effective degrees of freedom."""
    from scipy.interpolate import BSpline
    from scipy.linalg import eigh

    if np.ptp(x) == 0:
        return np.full((len(freedoms), len(at)), y.mean())
    breaks = np.linspace(0, 1, min(len(x), _MOST_KNOTS))
    knots = breaks[1] * np.arange(-_CUBIC, len(breaks) + _CUBIC)
    basis = BSpline(knots, np.eye(len(knots) - _CUBIC - 1), _CUBIC)
    design = basis(x)
    # Two Gauss points per piece integrate the squared second derivative exactly.
    nodes = breaks[:-1, None] + breaks[1] * (0.5 + np.array([-0.5, 0.5]) / np.sqrt(3))
    bend = basis(nodes.ravel(), nu=2)
    gram = design.T @ design
    penalty = bend.T @ bend
    # In this basis (Demmler and Reinsch) every penalty is a shrinkage of each coefficient.
    fit, vectors = eigh(gram, gram + penalty * np.trace(gram) / np.trace(penalty))
    fit = np.clip(fit, 0, 1)
    strengths = np.logspace(9, -7, 640)
    dof = (fit / (fit + strengths[:, None] * (1 - fit))).sum(axis=1)
    chosen = np.exp(np.interp(freedoms, dof, np.log(strengths)))
    shrunk = (vectors.T @ (design.T @ y)) / (fit + chosen[:, None] * (1 - fit))
    fits = shrunk @ (basis(at) @ vectors).T
    # No penalty bends a spline below a straight line, so one degree of freedom is the mean.
    return np.asarray(np.where(freedoms[:, None] < 2, y.mean(), fits))


class Family(Struct, frozen=True):
    label: str
    unit: str
    fit: Callable[[Floats, Floats, Floats, Floats], Floats]
    levels: Callable[[int], Floats]
    """From least to most flexible, for a training set of the given size."""


FAMILIES = {
    "polynomial": Family(
        "Polynomial", "degree", fit_polynomials, lambda n: np.arange(min(20, n // 3 + 2) + 1.0)
    ),
    "spline": Family(
        "Smoothing spline",
        "degrees of freedom",
        fit_splines,
        lambda n: np.arange(1.0, min(30, n - 2) + 1),
    ),
    "neighbours": Family(
        "k-nearest neighbours",
        "k",
        fit_neighbours,
        lambda n: np.unique(np.geomspace(1, max(2, 0.6 * n), 24).round())[::-1],
    ),
}
