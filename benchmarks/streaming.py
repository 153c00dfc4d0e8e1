"""A saved model on 100,000 and on 1,000,000 texts: in threads, and on Dask.

Name a part to run only that: `embed`, `map`, or `plain`, which is a map with no model.
"""

import contextlib
import io
import sys
import tempfile
from functools import partial
from pathlib import Path

from _measure import isolated, peak_mb, row, timed

# isort: split
import numpy as np
import pandas as pd

from dgtext import datasets, split_sentences
from dgtext.cli import main
from dgtext.geometry.liberti._sdp import clear_cache
from workbench import lounge_reviews

CLUSTER = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}


def sentences(count, source=None):
    """Join the halves of some sentences, or of Walden's, at random, so that few are alike."""
    book = [sentence.split()[:30] for sentence in source or datasets.load_walden().data]
    for i, j in np.random.default_rng(count).integers(len(book), size=(count, 2)):
        yield " ".join(book[i][: len(book[i]) // 2] + book[j][len(book[j]) // 2 :])


def mixed_sentences(count):
    source = [one for text in lounge_reviews()["content"] for one in split_sentences(text)]
    return pd.DataFrame({"text": [*sentences(count, source)]})


def embed(*arguments):
    seconds, status = timed(lambda: main(["embed", "--lines", "-q", *map(str, arguments)]))
    assert status == 0
    return seconds, peak_mb()


def spread(folder, method):
    """Time the same command on one core, in two threads, and on two warm Dask workers."""
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, **CLUSTER) as cluster, cluster.get_client() as client:
        routes = [[], ["--jobs", 2], ["--scheduler", cluster.scheduler_address]]
        seconds = np.full(len(routes), np.inf)
        for _ in range(3):
            for i, flags in enumerate(routes):
                client.run(clear_cache)
                files = "-o", folder / f"{i}.npy", "--model", folder / "model.joblib"
                seconds[i] = min(seconds[i], embed(folder / "100000.txt", *files, *flags)[0])
    same = len({(folder / f"{i}.npy").read_bytes() for i in range(len(routes))}) == 1
    faster = seconds[0] / seconds
    row(
        method,
        f"one core {seconds[0]:.1f} s",
        f"--jobs 2: {faster[1]:.2f}",
        f"Dask: {faster[2]:.2f}",
        f"{same=}",
    )


def coded(folder, count, *flags):
    files = folder / f"{count}.parquet", "--model", folder / "project.dgtext"
    return mapped(*files, "--table", folder / "coded.parquet", *flags)


def mapped(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        seconds, status = timed(lambda: main(["map", "-q", "--text=text", *map(str, arguments)]))
    assert status == 0
    return seconds, peak_mb()


def on_two_workers(folder):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, **CLUSTER) as cluster:
        coded(folder, 20_000, "--scheduler", cluster.scheduler_address)  # The workers import.
        return coded(folder, 100_000, "--scheduler", cluster.scheduler_address)[0]


def code_with_a_project(folder, flag="--quiet"):
    """The texts are single sentences. A model reads copies only once, so few are alike."""
    for count in (5000, 20_000, 100_000, 1_000_000):
        mixed_sentences(count).to_parquet(folder / f"{count}.parquet", index=False)
    mapped(folder / "5000.parquet", flag, "--save-model", folder / "project.dgtext")
    on_two = on_two_workers(folder)
    small, large = (isolated(coded, folder, count, "--jobs=2") for count in (100_000, 1_000_000))
    figures = (f"{seconds:.1f} s, {mb:.0f} MB" for seconds, mb in (small, large))
    row(f"map {flag}", *figures, f"100,000 on two Dask workers: {on_two:.1f} s")


def embed_with_a_pipeline(folder):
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
        row(method, *(f"{seconds:.1f} s, {mb:.0f} MB" for seconds, mb in (small, large)), ratios)
        spread(folder, method)


if __name__ == "__main__":
    parts = {
        "embed": embed_with_a_pipeline,
        "map": code_with_a_project,
        "plain": partial(code_with_a_project, flag="--no-pretrained"),
    }
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as name:
            parts[part](Path(name))
