import importlib.util
import os
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from browsers import browsers, reader  # noqa: F401
from hypothesis import HealthCheck, settings

from dgtext import GraphOfWords, TextCleaner, datasets
from dgtext._core._jit import LateKernel

matplotlib.use("agg")
LateKernel.allows_stand_ins = False
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if "DGTEXT_DATA" not in os.environ:
        pytest.skip("Set DGTEXT_DATA to the folder of real corpora.")
    return Path(os.environ["DGTEXT_DATA"])


@pytest.fixture(scope="session")
def walden(data_dir):
    return datasets.load_walden().data


@pytest.fixture(scope="session")
def walden_graphs(walden):
    return GraphOfWords().transform(TextCleaner().fit_transform(walden))


@pytest.fixture(scope="session")
def pretrained():
    """Fetch a model's settings, to skip the test if the model cannot be had. CI never skips."""

    def fetch(name):
        from huggingface_hub import hf_hub_download

        try:
            hf_hub_download(name, "config.json")
        except Exception as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"{name} cannot be downloaded: {error}")

    return fetch


@pytest.fixture
def spacy_pipeline():
    """Name spaCy's small English pipeline, or skip the test if it is absent. CI never skips."""
    if not (importlib.util.find_spec("en_core_web_sm") or os.environ.get("CI")):
        pytest.skip("Run: python -m spacy download en_core_web_sm")
    return "en_core_web_sm"


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")


@pytest.fixture(scope="session")
def banking77(data_dir):
    tables = (pd.read_csv(data_dir / f"banking77-{part}.csv") for part in ("train", "test"))
    return [(list(table["text"]), table["category"].to_numpy(str)) for table in tables]
