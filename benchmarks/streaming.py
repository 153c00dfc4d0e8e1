"""`dgtext embed --model` on 100,000 and on 1,000,000 sentences; fitting on as many; Dask."""

import tempfile
from pathlib import Path

from _measure import isolated, peak_mb, row, timed

# isort: split
import joblib
import numpy as np

from dgtext import DGVectorizer, datasets
from dgtext.cli import main


def sentences(count):
    """Join the halves of Walden's sentences at random, so that few are alike."""
    book = [sentence.split()[:30] for sentence in datasets.load_walden().data]
    for i, j in np.random.default_rng(0).integers(len(book), size=(count, 2)):
        yield " ".join(book[i][: len(book[i]) // 2] + book[j][len(book[j]) // 2 :])


def embed(*arguments):
    seconds, status = timed(lambda: main(["embed", "--lines", "-q", *map(str, arguments)]))
    assert status == 0
    return seconds, peak_mb()


def on_dask(model_file, expected_file):
    from distributed import Client, LocalCluster

    model, texts = joblib.load(model_file), list(sentences(100_000))
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, **settings) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        seconds, vectors = timed(lambda: model.transform(texts), 2)
    return f"{seconds:.1f} s", f"equals serial: {np.array_equal(vectors, np.load(expected_file))}"


def fit(count):
    texts = list(sentences(count))
    return (
        f"{timed(lambda: DGVectorizer(random_state=0).fit(texts))[0]:.1f} s",
        f"{peak_mb():.0f} MB",
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (4000, 100_000, 1_000_000):
            (folder / f"{count}.txt").write_text("\n".join(sentences(count)), "utf-8")
        for method, flags in (("sdp", ["--max-words", 30]), ("vectorizer", [])):
            model, out = folder / "model.joblib", folder / "out.npy"
            embed(folder / "4000.txt", "-o", out, "--method", method, "--save-model", model, *flags)
            large, small = (
                isolated(embed, folder / f"{count}.txt", "-o", out, "--model", model)
                for count in (1_000_000, 100_000)
            )
            ratios = f"time x {large[0] / small[0]:.1f}, memory x {large[1] / small[1]:.2f}"
            row(
                method, *(f"{seconds:.1f} s, {mb:.0f} MB" for seconds, mb in (small, large)), ratios
            )
            row(f"{method} on Dask, 100,000", *on_dask(model, out))
    for count in (100_000, 1_000_000):
        row(f"DGVectorizer.fit on {count:,}", *isolated(fit, count))
