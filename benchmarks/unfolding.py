"""realize on proteins, measured data and large graphs; against SciPy's L-BFGS-B and pymde.

Name the parts to run: proteins, peers, measured, scaling. pymde is for this script only:
pip install --no-deps pymde
"""

import sys
import types
from functools import partial
from unittest.mock import patch

from _measure import isolated, peak_mb, reset_peak, row, timed, two_threads

# isort: split
import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize

from _instances import geometric, protein
from dgtext import realize
from dgtext.geometry.unfolding import _any_graph, _stress
from dgtext.geometry.unfolding._landmark_mds import landmark_mds
from dgtext.metrics import edge_errors

SEEDS = range(10)


def runs(job, seeds=SEEDS):
    """Return the median seconds, and each seed's result."""
    seconds, results = zip(*(timed(partial(job, seed)) for seed in seeds), strict=True)
    return np.median(seconds), results


def proteins():
    row("Protein", "Method", "Seconds", "Median error", "Worst", "Under 1e-4", "Paper's error")
    for name in ("1guu", "1PPT", "100d", "1hpv", "il2"):
        for method in ("qrt", "sdp"):
            job = partial(realize, *protein(name), 3, method, 1)
            seconds, _ = runs(job, range(3 if method == "qrt" else 1))
            errors = np.array([job(seed).mde for seed in SEEDS])  # These share one relaxation.
            paper = np.median([job(seed, unfold=False).mde for seed in range(3)])
            cells = (f"{own:.0e}" for own in (np.median(errors), errors.max()))
            row(name, method, f"{seconds:.2f}", *cells, sum(errors < 1e-4), f"{paper:.3f}")


class SciPyDescent(_stress.Descent):
    """L-BFGS-B in dgtext's recipe, with the same preconditioner, memory and stopping rules."""

    def __call__(self, springs, start, squeeze, steps, progress):
        (n, width), evaluate, values = start.shape, self.objective(springs, squeeze), []
        stiffness = np.bincount(springs.edges.ravel(), springs.weights.repeat(2), n)[:, None]
        scale = np.sqrt(springs.free[:, None] / (2 * (stiffness / width + squeeze))).ravel()
        x, gradient = start.ravel(), np.empty(start.size)

        def objective(y):
            return evaluate(x + scale * y, gradient), scale * gradient

        def stop(intermediate_result):
            values.append(value := intermediate_result.fun)
            stalled = len(values) % 15 == 0 < len(values) - 15
            if value < _stress._RESIDUAL**2 * len(springs.edges) or (
                stalled and values[-16] - value <= progress * value
            ):
                raise StopIteration

        options = {"maxiter": steps, "maxcor": 5, "ftol": 0, "gtol": 0}
        found = minimize(objective, 0 * x, (), "L-BFGS-B", True, callback=stop, options=options)
        return _stress.Fit((x + scale * found.x).reshape(n, width), found.fun, True)


class NumPyDescent(SciPyDescent):
    """The same, with the objective in NumPy. A sparse incidence matrix is its fastest form."""

    def objective(self, springs, squeeze):
        m, n = len(springs.edges), len(springs.free)
        arrays = np.tile([1.0, -1], m), springs.edges.ravel(), np.arange(0, 2 * m + 1, 2)
        incidence = sp.csr_array(arrays, (m, n))
        transposed = incidence.T.tocsr()

        def evaluate(x, gradient):
            self.work += m
            points = x.reshape(n, -1)
            sides = incidence @ points
            lengths = np.sqrt(np.einsum("ij,ij->i", sides, sides))
            errors = lengths - springs.lower
            sides *= (errors / lengths)[:, None]
            gradient[:] = 2 * (transposed @ sides + squeeze * points).ravel()
            return errors @ errors + np.vdot(points, squeeze * points)

        return evaluate


def with_pymde(edges, distances, start, steps, seed):
    sys.modules.setdefault("torchvision", types.ModuleType("torchvision"))  # Only for its data.
    import pymde
    import torch

    torch.manual_seed(seed)
    n, first = int(edges.max()) + 1, None
    if start == "dgtext's":
        ones = np.ones(len(edges))
        springs = _stress.Springs(edges, distances, distances, ones, np.ones(n, bool))
        first = torch.tensor(landmark_mds(springs, 3, np.random.default_rng(seed))).float()
    elif start == "spectral":
        first = pymde.quadratic.spectral(n, 3, torch.tensor(edges), torch.ones(len(edges)))
        first *= float(distances.mean() / edge_errors(first.numpy(), edges, 0 * distances).mean())
    loss = pymde.losses.Quadratic(torch.tensor(distances).float())
    problem = pymde.MDE(n, 3, torch.tensor(edges), loss)
    points = problem.embed(first, max_iter=steps, eps=1e-9).numpy()
    return edge_errors(points, edges, distances).mean()


def peers():
    edges, distances = protein("il2")

    def ours(seed):
        return realize(edges, distances, 3, "qrt", 1, seed).mde

    def through(descent, seed):
        with patch.object(_any_graph, "Descent", descent):
            return ours(seed)

    jobs = {"L-BFGS-B, NumPy": partial(through, NumPyDescent)}
    jobs["L-BFGS-B, compiled"] = partial(through, SciPyDescent)
    for start, steps in ((s, n) for s in ("random", "spectral", "dgtext's") for n in (300, 3000)):
        jobs[f"pymde, {start}, {steps}"] = partial(with_pymde, edges, distances, start, steps)
    row("il2", "Seconds", "Median error", "qrt's seconds", "Times as long")
    for name, job in jobs.items():
        (seconds, errors), (own, _) = runs(job, range(5)), runs(ours, range(5))
        row(
            name, f"{seconds:.2f}", f"{np.median(errors):.0e}", f"{own:.2f}", f"{seconds / own:.1f}"
        )


def intervals(seed):
    edges, distances = protein("1hpv")
    middles = distances * np.random.default_rng(seed).uniform(0.95, 1.05, len(edges))
    bounds = middles[:, None] + distances[:, None] * [-0.05, 0.05]
    return realize(edges, bounds, 3, random_state=seed).mde


def sensors(seed):
    points, edges, distances, reach = geometric(2000, 2, 15, seed)
    noisy = distances * np.random.default_rng(seed + 100).normal(1, 0.05, len(edges))
    found = realize(edges, noisy, 2, random_state=seed, fixed=dict(enumerate(points[:20])))
    return np.sqrt(np.mean(np.sum((found.points - points)[20:] ** 2, axis=1))) / reach


def measured():
    for job in (intervals, sensors):
        seconds, errors = runs(job)
        row(job.__name__, f"{seconds:.2f} s", *(f"{own:.2g}" for own in sorted(errors)))


def cube(n, seed):
    _, edges, distances, _ = geometric(n, 3, 25, seed)
    realize(*protein("1hpv"), 3, "qrt", random_state=0)
    before = reset_peak()
    seconds, result = timed(lambda: realize(edges, distances, 3, "qrt", random_state=seed))
    return len(edges), seconds, peak_mb() - before, result.mde / distances.mean()


def scaling():
    row("Vertices", "Edges", "Seconds", "MB", "Mean error over mean edge")
    for seed in range(5):
        for n in (10_000, 100_000):
            row(n, *(f"{own:.3g}" for own in isolated(cube, n, seed)))
    _, edges, distances, _ = geometric(100_000, 3, 25, 0)
    job = partial(partial, realize, edges, distances, 3, "qrt", 1, 0)
    row("Two threads", f"{two_threads(job, 1):.2f}")


if __name__ == "__main__":
    realize(*protein("1PPT"), 3, random_state=0)
    for part in (proteins, peers, measured, scaling):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
