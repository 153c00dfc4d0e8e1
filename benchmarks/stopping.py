"""Seconds from Ctrl-C to the end of the process, at several moments of each long job."""

import os
import signal
import subprocess
import sys
import tempfile
import time

from _measure import row

# isort: split
import joblib
import pandas as pd
from sklearn.pipeline import make_pipeline

from dgtext import DGRealizer, GraphOfWords, StackPad, TextCleaner, datasets

SET_UP = """
import numpy as np
from dgtext import *
rng = np.random.default_rng(0)
def realized(n, **settings):
    graphs = GraphOfWords().transform([[*map(str, rng.integers(n, size=5 * n))]])
    DGRealizer(99, anchors=None, **settings).fit_transform(graphs)
"""
COMMANDS = [
    "embed in.csv -o out.npy --supervised -k 300",
    "embed in.csv -o out.npy --method sdp --max-words 9 --jobs 2",
    "embed in.csv -o out.npy --model model.joblib --jobs 2",
    "compare in.csv --jobs 2",
]
CALLS = [
    "realized(30_000)",
    "realized(300, solver='scs')",
    "realized(300, solver='clarabel')",
    "PersistenceSignature(max_points=None).diagrams([rng.random((4000, 9))])",
]
JOBS = {own: ["-m", "dgtext", *own.split()] for own in COMMANDS}
JOBS |= {own: ["-c", SET_UP + own] for own in CALLS}


def stop(arguments, after, folder):
    """Return the seconds taken to stop, and whether the command line printed a traceback."""
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    time.sleep(after)
    start = time.perf_counter()
    os.killpg(process.pid, signal.SIGINT)  # A terminal signals the workers too.
    errors = process.communicate()[1]
    return time.perf_counter() - start, arguments[0] == "-m" and b"Traceback" in errors


if __name__ == "__main__":
    texts, labels = datasets.load_20newsgroups(return_X_y=True)
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"text": texts, "label": labels}).to_csv(f"{folder}/in.csv", index=False)
        steps = TextCleaner(), GraphOfWords(), DGRealizer(), StackPad(9)
        joblib.dump(make_pipeline(*steps).fit(texts[:99]), f"{folder}/model.joblib")
        for name, arguments in JOBS.items():
            seconds, noisy = zip(*(stop(arguments, t, folder) for t in (0.5, 5, 11)), strict=True)
            row(name, f"at most {max(seconds):.2f} s", f"tracebacks: {sum(noisy)}")
