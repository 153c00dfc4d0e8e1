"""One seed of Liberti's Table 2, against the experiment assembled from SCS, SciPy and skorch."""

from _measure import isolated, peak_mb, row, timed

# isort: split
import numpy as np

from dgtext import GraphOfWords, TextCleaner, datasets
from dgtext.evaluation import cross_evaluate


def ours():
    sentences = datasets.load_walden().data
    cross_evaluate(sentences[:20], representations=["sdp"], reducers=["rp"], verbose=False)
    return timed(lambda: cross_evaluate(sentences, verbose=False))[0], peak_mb()


def peer():
    """Reduction and k-means are left out, in the peer's favour. skorch's default is 10 epochs."""
    import torch
    from skorch import NeuralNetRegressor

    from _peers import sample_rows, scipy_quartic, scs_sdp

    rng = np.random.default_rng(0)
    graphs = GraphOfWords().transform(TextCleaner().fit_transform(datasets.load_walden().data))
    sampled = graphs[sample_rows(graphs, 200)]
    X = np.zeros((len(graphs), 400), np.float32)
    qrt, clouds = timed(lambda: [scipy_quartic(graph, rng) for graph in graphs])
    for vector, cloud in zip(X, clouds, strict=True):
        vector[: cloud.size] = cloud.ravel()[:400]
    sdp = timed(lambda: [scs_sdp(graph, rng) for graph in sampled])[0] * len(graphs) / len(sampled)

    def train():
        nn, rows = torch.nn, int(0.7 * len(X))
        module = nn.Sequential(nn.Linear(400, 20), nn.ReLU(), nn.Linear(20, 1), nn.Sigmoid())
        net = NeuralNetRegressor(module, optimizer=torch.optim.Adam, verbose=0)
        net.fit(X[:rows], rng.random((rows, 1), np.float32)).predict(X[rows:])

    return qrt, sdp, 36 * timed(train, 3)[0]


if __name__ == "__main__":
    (seconds, peak), parts = isolated(ours), isolated(peer)
    row("Peer", "SciPy {:.0f} s, SCS {:.0f} s (sampled), skorch {:.0f} s (sampled)".format(*parts))
    row("dgtext", f"{seconds:.1f} s", f"{sum(parts) / seconds:.1f} times faster", f"{peak:.0f} MB")
