"""The manual's tables of `compare`, on all of CSP and of R8."""

import _measure  # noqa: F401

# isort: split
from dgtext import datasets
from dgtext.evaluation import compare

if __name__ == "__main__":
    for load in (datasets.load_csp, datasets.load_r8):
        corpus = load("all")
        print(compare(corpus.data, [corpus.target_names[i] for i in corpus.target]), flush=True)
