import os
import re
import signal
from pathlib import Path

import cloudpickle
import joblib
import numpy as np
import pandas as pd
import pytest
from corpus import LABELS, TEXTS, feedback, feedback_map, labelled
from joblib import parallel_config
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from dgtext import (
    DGRealizer,
    DGVectorizer,
    GraphOfWords,
    PersistenceSignature,
    StackPad,
    TextCleaner,
    streaming,
)
from dgtext.cli import main
from dgtext.cli.mapping import _streaming

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, processes=True, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def executed(client):
    return np.array([*client.run(lambda dask_worker: dask_worker.state.executed_count).values()])


@pytest.mark.parametrize("verbose", [False, True])
def test_realizations_and_signatures_equal_the_serial_ones(client, verbose):
    texts = labelled(3000)[0]
    realizer = DGRealizer(random_state=0, verbose=verbose)
    steps = TextCleaner(), GraphOfWords(), realizer, PersistenceSignature()
    pipeline = make_pipeline(*steps).fit(TEXTS)
    before = executed(client)
    with parallel_config(backend="dask"):
        spread = pipeline.transform(texts)
    assert 2 < (executed(client) - before).sum() < len(texts) / 20
    assert_array_equal(spread, pipeline.transform(texts))


def test_the_vectorizer_uses_both_workers(client):
    model, texts = DGVectorizer(random_state=0, n_jobs=-1).fit(TEXTS), TEXTS * 1000
    before = executed(client)
    with parallel_config(backend="dask"):
        spread = model.transform(texts)
    assert (executed(client) > before).all()
    assert_array_equal(spread, model.transform(texts))


def test_a_search(client):
    pipeline = make_pipeline(DGVectorizer(random_state=0), LogisticRegression())
    search = GridSearchCV(pipeline, {"dgvectorizer__n_components": [1, 3]}, cv=2, n_jobs=-1)
    with parallel_config(backend="dask"):
        spread = search.fit(TEXTS, LABELS).cv_results_["mean_test_score"]
    serial = search.set_params(n_jobs=1).fit(TEXTS, LABELS).cv_results_["mean_test_score"]
    assert_array_equal(spread, serial)


def embed(client, model, texts, folder):
    (folder / "in.txt").write_text("\n".join(texts), "utf-8")
    joblib.dump(model, folder / "model")
    flags = {"model": folder / "model", "output": folder / "out.npy"}
    flags["scheduler"] = client.scheduler.address
    options = [f"--{name}={value}" for name, value in flags.items()]
    assert main(["embed", str(folder / "in.txt"), "--lines", *options]) == 0
    return np.load(folder / "out.npy")


def sdp_model():
    return make_pipeline(TextCleaner(), GraphOfWords(), DGRealizer(random_state=0), StackPad(12))


def test_the_command_line_on_a_cluster(client, tmp_path, monkeypatch):
    monkeypatch.setattr(streaming, "_BATCH_CHARACTERS", 10_000)
    model, texts, before = sdp_model().fit(TEXTS), labelled(2000)[0], executed(client)
    assert_array_equal(embed(client, model, texts, tmp_path), model.transform(texts))
    assert (executed(client) > before).all()


def test_a_project_codes_a_stream_though_a_worker_is_lost(client, tmp_path, monkeypatch):
    def with_a_loss(*arguments):
        for i, part in enumerate(streaming.worked_on(*arguments)):
            if i == 1:
                os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
            yield part

    monkeypatch.chdir(tmp_path)
    feedback_map()[0].save("p.dgtext")
    feedback(900, seed=3)[["text"]].to_parquet("in.parquet")
    command = ["map", "in.parquet", "--model", "p.dgtext", "-q", "--table"]
    assert main([*command, "whole.parquet"]) == 0
    monkeypatch.setattr(_streaming, "_BATCH", 60)
    monkeypatch.setattr(_streaming, "worked_on", with_a_loss)
    assert main([*command, "spread.parquet", "--scheduler", client.scheduler.address]) == 0
    whole, spread = (
        pd.read_parquet(f"{name}.parquet").drop(columns="duplicate_group")
        for name in ("whole", "spread")
    )
    pd.testing.assert_frame_equal(spread, whole, atol=1e-4)
    client.wait_for_workers(2)


def test_map_partitions_as_the_manual_shows(client):
    page = (Path(__file__).parents[2] / "docs/saving-and-scaling.md").read_text("utf-8")
    [block] = [own for own in re.findall(r"```python\n(.*?)```", page, re.S) if "map_part" in own]
    model, frame = sdp_model().fit(TEXTS), pd.DataFrame({"text": [*TEXTS[1:], None]}, range(7, 97))
    names = {
        "pipeline": model,
        "frame": pytest.importorskip("dask.dataframe").from_pandas(frame, 4),
    }
    expected = model.transform(frame["text"])
    exec(block, names)
    found = names["vectors"].compute()
    assert list(found.index) == list(frame.index)
    assert_array_equal(found, expected)


@pytest.mark.parametrize("route", ["command line", "map_partitions"])
def test_a_worker_is_lost_midway(client, tmp_path, monkeypatch, route):
    def die_once(texts):
        if "fatal" in list(texts) and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return texts

    monkeypatch.setattr(streaming, "_BATCH_CHARACTERS", 10_000)
    texts = [*TEXTS * 5, "fatal", *TEXTS * 5]
    model = make_pipeline(FunctionTransformer(die_once), sdp_model()).fit(TEXTS)
    if route == "command line":
        monkeypatch.setattr(
            joblib, "dump", lambda own, path: path.write_bytes(cloudpickle.dumps(own))
        )
        found = embed(client, model, texts, tmp_path)
    else:
        series = pytest.importorskip("dask.dataframe").from_pandas(pd.Series(texts), 8)
        meta = pd.DataFrame(np.empty((0, 120)))
        found = series.map_partitions(
            lambda own: pd.DataFrame(model.transform(own)), meta=meta
        ).compute()
    assert (tmp_path / "died").exists()
    assert_array_equal(found, model.transform(texts))
    client.wait_for_workers(2)
