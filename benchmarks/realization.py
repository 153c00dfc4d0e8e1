"""DGRealizer on Walden against SciPy, pymde and SCS; threads, scaling and the cold start.

The argument `peers` runs the first part alone. pymde is for this script only:
pip install --no-deps pymde
"""

import os
import subprocess
import sys
import tempfile
import types
from functools import partial

from _measure import isolated, peak_mb, reset_peak, row, timed, two_threads

# isort: split
import numpy as np
from sklearn.pipeline import make_pipeline

from _peers import K, errors, scipy_quartic, scs_sdp
from dgtext import DGRealizer, GraphOfWords, StackPad, TextCleaner, datasets


def graphs_of(texts):
    return GraphOfWords().transform(TextCleaner().fit_transform(texts))


def graph_key(graph):
    return len(graph.words), graph.edges.tobytes(), graph.weights.tobytes()


def ours(graphs, method, anchors=None, **settings):
    realizer = DGRealizer(K, method, anchors=anchors, random_state=0, **settings)
    return lambda: realizer.fit_transform(graphs)


def pymde_quartic(graphs, max_iter):
    """All sentences as one problem, which is far faster for pymde than a loop."""
    sys.modules.setdefault("torchvision", types.ModuleType("torchvision"))  # Only for its data.
    import pymde
    import torch

    torch.manual_seed(0)
    ends = np.cumsum([0, *(len(graph.words) for graph in graphs)])
    edges = np.vstack([graph.edges + start for graph, start in zip(graphs, ends, strict=False)])
    squared = torch.tensor(np.concatenate([graph.weights for graph in graphs]) ** 2).float()
    problem = pymde.MDE(int(ends[-1]), K, torch.tensor(edges), lambda d: (d**2 - squared) ** 2)
    start = torch.randn(int(ends[-1]), K) / K**0.5
    points = problem.embed(start - start.mean(0), max_iter=max_iter, eps=1e-9).numpy()
    return np.split(points.astype(float), ends[1:-1])


def scs_loop(graphs, rng):
    """Return the seconds for every sentence, those for each distinct graph once, and the clouds.

    dgtext solves the relaxation once for all the sentences that have one graph. So could a loop.
    """
    distinct = {graph_key(graph): graph for graph in graphs}
    solved = {key: timed(partial(scs_sdp, graph, rng)) for key, graph in distinct.items()}
    seconds, clouds = zip(*(solved[graph_key(graph)] for graph in graphs), strict=True)
    return sum(seconds), sum(once for once, _ in solved.values()), clouds


def against_peers(sentences, graphs):
    """Time each method's peers, and then the method. Name `qrt` to leave out the slow SCS."""
    rng = np.random.default_rng(0)
    row("Route", "Seconds", "Mean MDE", "Mean LDE", "Times faster")
    against(quartic_peers(graphs, rng), "qrt", sentences, graphs)
    if "qrt" not in sys.argv:
        against(sdp_peers(graphs, rng), "sdp", sentences, graphs)
        seconds, clouds = timed(ours(graphs, "sdp", solver="clarabel"))
        row("sdp, clarabel", f"{seconds:.1f}", *errors(graphs, clouds), "")
    cleaning = timed(lambda: graphs_of(sentences), 3)[0]
    row("Cleaning and graphs, which every route needs", f"{cleaning:.2f}", "", "", "")


def quartic_peers(graphs, rng):
    scipy_time, clouds = timed(lambda: [scipy_quartic(graph, rng) for graph in graphs])
    row("SciPy loop", f"{scipy_time:.1f}", *errors(graphs, clouds), "")
    pymde_quartic(graphs[:5], 2)
    mde_time, clouds = timed(lambda: pymde_quartic(graphs, 300))
    row("pymde, 300 iterations", f"{mde_time:.1f}", *errors(graphs, clouds), "")
    return {"SciPy": scipy_time, "pymde": mde_time}


def sdp_peers(graphs, rng):
    scs_sdp(graphs[0], rng)
    scs_time, once_time, clouds = scs_loop(graphs, rng)
    row("SCS loop", f"{scs_time:.0f}", *errors(graphs, clouds), "")
    row("SCS loop, each distinct graph once", f"{once_time:.0f}", "", "", "")
    return {"SCS": scs_time, "SCS on distinct graphs": once_time}


def against(peers, method, sentences, graphs):
    steps = TextCleaner(), GraphOfWords(), DGRealizer(K, method, random_state=0), StackPad()
    whole = timed(partial(make_pipeline(*steps).fit_transform, sentences), 5)[0]
    row(f"{method}: text to stacked vectors", f"{whole:.2f}", "", "", "")
    for anchors in (None, "corpus"):
        seconds, clouds = timed(ours(graphs, method, anchors), 5)
        ratios = ", ".join(f"{t / seconds:.0f} than {name}" for name, t in peers.items())
        row(f"{method}, anchors={anchors}", f"{seconds:.2f}", *errors(graphs, clouds), ratios)


def threads_and_a_document(graphs):
    tokens = [token for graph in graphs for token in graph.tokens][:10_000]
    for method, n_init in (("qrt", 1), ("qrt", 10), ("sdp", 1)):
        job = partial(ours, graphs, method, n_init=n_init)
        same = np.array_equal(*(np.vstack(timed(job(n_jobs=n))[1]) for n in (1, 2)))
        ratio = two_threads(job, 15)
        row(f"{method}, {n_init=}: two threads", f"{ratio:.2f} times", f"same output: {same}")
    one = timed(ours(graphs, "sdp"), 3)[0]
    document = timed(ours(GraphOfWords().transform([tokens]), "sdp"), 3)[0]
    row(
        "sdp: one document of 10,000 tokens", f"{document:.2f} s", f"{document / one:.2f} of Walden"
    )


def cost_of_copies(method, copies):
    """Each copy of the book has its words in another order, so that its graphs are new."""
    rng = np.random.default_rng(0)
    book = [sentence.split() for sentence in datasets.load_walden().data]
    texts = [" ".join(rng.permutation(words)) for _ in range(copies) for words in book]
    realizer = DGRealizer(K, method, anchors=None, random_state=0)
    pipeline = make_pipeline(TextCleaner(), GraphOfWords(), realizer, StackPad())
    pipeline.fit_transform(texts[:50])
    before = reset_peak()
    # The best of several runs would favour the short job, which can slip between two pauses.
    runs = [timed(lambda: pipeline.fit_transform(texts).nbytes) for _ in range(40 // copies)]
    seconds, size = np.mean(runs, axis=0)
    return np.array([seconds, peak_mb() - before, size / 2**20])


def scaling():
    for method in ("qrt", "sdp"):
        one, ten = (isolated(cost_of_copies, method, copies) for copies in (1, 10))
        ratios = zip(("time", "memory", "output"), ten / one, strict=True)
        row(f"{method}: ten times the sentences", *(f"{name} x {r:.1f}" for name, r in ratios))


def cold_start():
    code = (
        "from dgtext import *\n"
        "DGRealizer().fit_transform(GraphOfWords().transform([list('abcd'), list('bcde')]))"
    )
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        for name in ("First process: import, compile, solve", "Later processes"):
            seconds = timed(
                lambda: subprocess.check_call([sys.executable, "-c", code], env=environment)
            )
            row(name, f"{seconds[0]:.1f} s")


if __name__ == "__main__":
    sentences = datasets.load_walden().data
    graphs = graphs_of(sentences)
    ours(graphs[:50], "sdp", "corpus")()
    against_peers(sentences, graphs)
    if not sys.argv[1:]:
        threads_and_a_document(graphs)
        scaling()
        cold_start()
