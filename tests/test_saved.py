import os
import subprocess
import sys
from pathlib import Path

import joblib
import make_saved
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dgtext

HERE = Path(__file__).parent
SAVED = sorted(HERE.glob("saved/*/*.joblib"))


def test_this_release_has_its_saved_pipelines():
    assert {p.stem for p in SAVED if p.parent.name == dgtext.__version__} == {
        *make_saved.pipelines()
    }


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_pipeline_gives_its_output(path):
    expected = np.load(path.parent / "outputs.npz")[path.stem]
    found = make_saved.output_of(joblib.load(path))
    if expected.dtype.kind == "U":
        assert_array_equal(found, expected)
    else:  # LAPACK rounds otherwise on another CPU.
        assert_allclose(found, expected, atol=1e-7)


def test_a_new_process_gives_the_same_bits(tmp_path):
    pytest.importorskip("skorch")
    make_saved.save(tmp_path / "saved")
    program = (
        "import joblib, make_saved, numpy as np\n"
        "for name, expected in np.load('outputs.npz').items():\n"
        "    print(np.array_equal(make_saved.output_of(joblib.load(name + '.joblib')), expected))"
    )
    environment = os.environ | {"PYTHONPATH": str(HERE), "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-c", program]
    printed = subprocess.check_output(command, cwd=tmp_path / "saved", env=environment, text=True)
    assert printed.split() == ["True"] * len(make_saved.pipelines())
