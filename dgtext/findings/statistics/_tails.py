"""How often a random group's sum lies as far out as a given one, however lopsided the values.

The normal curve is far too thin on the long side of lopsided values. This is Skovgaard's (1987)
saddlepoint approximation for a sample without replacement, in Barndorff-Nielsen's form.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import entr, expit, logit, ndtr


def upper_tail(values: np.ndarray, counts: np.ndarray, size: int, total: float) -> float:
    """Return the chance that ``size`` texts, drawn at random, have at least this ``total``.

    ``counts`` texts have each of the ``values``, which are distinct and sorted. The total must lie
    above the expected one.
    """
    n_texts, share = counts.sum(), size / counts.sum()
    total -= np.diff(values).min() / 2  # A sum moves in steps, and its own step counts whole.
    mean = counts @ values / n_texts
    spread = np.sqrt(counts @ (values - mean) ** 2 / n_texts)
    terms = np.column_stack([np.ones(len(values)), (values - mean) / spread])
    sums = np.array([size, (total - size * mean) / spread])

    # Each text's odds of being drawn are tilted by its value, until such a group is the usual one.
    def loss(tilt: np.ndarray) -> tuple[float, np.ndarray]:
        logits = terms @ tilt
        slope = (counts * expit(logits)) @ terms - sums
        return counts @ np.logaddexp(0, logits) - tilt @ sums, slope

    def curvature(tilt: np.ndarray) -> np.ndarray:
        chances = expit(terms @ tilt)
        return terms.T * (counts * chances * (1 - chances)) @ terms

    best = minimize(loss, [logit(share), 0], method="trust-exact", jac=True, hess=curvature)
    root = np.sqrt(2 * max(n_texts * (entr(share) + entr(1 - share)) - best.fun, 0))
    wald = best.x[1] * np.sqrt(max(np.linalg.det(curvature(best.x)), 0) / (size * (1 - share)))
    if root < 1e-3 or wald <= 0:
        return 0.5
    # Chernoff's bound holds where the approximation does not, at the largest possible sums.
    bound = np.exp(-(root**2) / 2) * np.sqrt(8 * size * (1 - share))
    return float(min(ndtr(-root - np.log(wald / root) / root), bound))
