"""The kernel cache, and platforms that lack gudhi."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from corpus import LABELS, TEXTS
from packaging.requirements import Requirement

import dgtext
from dgtext.evaluation import _candidates, compare

PROGRAM = """
import numpy as np
from dgtext.embeddings._counts import count_table
print(count_table(np.int32([1, 0, 1]), np.array([0, 3]), 2).toarray().astype(int))
"""


def compiles(cache, before=""):
    """Run a kernel in a new process; tell whether it had to be compiled."""
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "HOME": str(cache)}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-B", "-c", before + PROGRAM]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.stdout == "[[1 2]]\n", result.stderr
    return "compiling" in result.stderr


def test_a_damaged_cache_costs_one_compilation(tmp_path):
    assert compiles(tmp_path)
    for pattern in ("*.nbc", "*.nbi"):
        [path] = tmp_path.rglob(pattern)
        path.write_bytes(path.read_bytes()[:-50] + bytes(50))
        assert compiles(tmp_path)
    assert not compiles(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="The limit on files is POSIX's.")
def test_an_unwritable_cache_costs_a_compilation(tmp_path):
    (tmp_path / "file").touch()
    beside_the_source = {*Path(dgtext.__file__).parent.rglob("*.nbi")}
    assert compiles(tmp_path / "file")
    assert compiles(tmp_path, "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (99, 99))")
    assert {*Path(dgtext.__file__).parent.rglob("*.nbi")} == beside_the_source


@pytest.mark.parametrize(("machine", "needed"), [("aarch64", False), ("x86_64", True)])
def test_linux_on_arm_does_not_ask_for_gudhi(machine, needed):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    [gudhi] = [own for own in map(Requirement, project["dependencies"]) if own.name == "gudhi"]
    assert gudhi.marker.evaluate({"sys_platform": "linux", "platform_machine": machine}) == needed


def test_without_gudhi(monkeypatch):
    monkeypatch.setitem(sys.modules, "gudhi", None)
    cloud = np.arange(10.0).reshape(5, 2) ** 2
    assert dgtext.PersistenceSignature(0).fit_transform([cloud]).any()
    with pytest.raises(ImportError, match="conda-forge gudhi"):
        dgtext.PersistenceSignature().fit([cloud])
    own = {
        "signature": _candidates.own_representations(2, dgtext.TextCleaner(), "auto")["signature"]
    }
    monkeypatch.setattr(_candidates, "own_representations", lambda *_: own)
    with pytest.warns(UserWarning, match="signature is left out"):
        assert "signature" not in compare(TEXTS, LABELS, cv=2).table.index
