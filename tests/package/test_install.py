"""The kernel cache, and platforms that lack some packages."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from corpus import TEXTS
from packaging.requirements import Requirement

import dgtext

PROGRAM = """
import numpy as np
from dgtext._core._jit import LateKernel
from dgtext.embeddings._counts import count_table
LateKernel.allows_stand_ins = False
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


def test_numbas_switch_is_left_for_the_users_own_code(tmp_path):
    program = (
        "import dgtext, numba, numpy as np\n"
        "points = dgtext.DGReducer(n_jobs=2).fit_transform(np.eye(40) + np.arange(40))\n"
        "print(np.isfinite(points).all(), type(numba.njit(lambda: 0)).__name__)"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed == "True function\n"


def test_the_oldest_bm25s_that_we_take_has_danish():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    [wanted] = [r for r in map(Requirement, project["dependencies"]) if r.name == "bm25s"]
    assert "0.3.11" not in wanted.specifier


def test_a_changed_helper_costs_a_compilation(tmp_path):
    shutil.copytree(Path(dgtext.__file__).parent, tmp_path / "new" / "dgtext")
    use_copy = f"import sys; sys.path.insert(0, {str(tmp_path / 'new')!r})"
    assert compiles(tmp_path, use_copy)
    assert not compiles(tmp_path, use_copy)
    with (tmp_path / "new/dgtext/_core/working/_interrupts.py").open("a") as source:
        source.write("# The kernel's module imports this one through another.\n")
    assert compiles(tmp_path, use_copy)


@pytest.mark.parametrize(
    ("platform", "machine", "python", "left_out", "pure_splitter"),
    [
        ("linux", "x86_64", "3.11", "", False),
        ("darwin", "arm64", "3.14", "", False),
        ("win32", "AMD64", "3.14", "", False),
        ("linux", "aarch64", "3.13", "gudhi", False),
        ("win32", "ARM64", "3.13", "clarabel cvxpy gudhi pyarrow", True),
        ("linux", "x86_64", "3.15", "cvxpy gudhi onnx onnxruntime", False),
        ("darwin", "arm64", "3.15", "cvxpy gudhi onnx onnxruntime", True),
    ],
)
def test_no_platform_asks_for_a_wheel_that_it_lacks(
    platform, machine, python, left_out, pure_splitter
):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    listed = [*map(Requirement, project["dependencies"])]
    where = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    asked = [wanted for wanted in listed if not wanted.marker or wanted.marker.evaluate(where)]
    assert {wanted.name for wanted in listed} - {wanted.name for wanted in asked} == {
        *left_out.split()
    }
    [splitter] = [wanted for wanted in asked if wanted.name == "sentencex"]
    assert ("0.6.1" in splitter.specifier) == pure_splitter


def test_without_the_packages_that_some_platforms_lack(tmp_path):
    (tmp_path / "in.txt").write_text("\n\n".join(TEXTS), "utf-8")
    program = """
import sys
from importlib.machinery import PathFinder
find, absent = PathFinder.find_spec, ["clarabel", "cvxpy", "gudhi", "ot", "pyarrow"]
PathFinder.find_spec = lambda name, *more: None if name in absent else find(name, *more)
import pytest, dgtext.metrics
from dgtext.cli import main
assert main(["map", "in.txt", "-o", "map.html", "--table", "map.csv", "--no-pretrained"]) == 0
assert main(["embed", "in.txt", "--method", "sdp", "-o", "out.parquet"]) == 1
for solver, package in [("scs", "cvxpy"), ("clarabel", "clarabel")]:
    with pytest.raises(ImportError, match=f"conda-forge {package}"):
        dgtext.realize([(0, 1)], [1], 2, solver=solver)
with pytest.raises(ImportError, match=r"install '.\\[transport"):
    dgtext.metrics.word_movers_distance([[0]], [[1]])
"""
    command = [sys.executable, "-c", program]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "Parquet needs pyarrow" in result.stderr


def test_without_gudhi(monkeypatch):
    monkeypatch.setitem(sys.modules, "gudhi", None)
    cloud = np.arange(10.0).reshape(5, 2) ** 2
    assert dgtext.PersistenceSignature().fit_transform([cloud]).any()
    with pytest.raises(ImportError, match="conda-forge gudhi"):
        dgtext.PersistenceSignature(2).fit([cloud])
