import ast
import re
import subprocess
import sys
from pathlib import Path

import dgtext

LAYERS = [
    {"_core"},
    {"geometry", "topology"},
    {"io"},
    {"text"},
    {"graphs"},
    {"embeddings"},
    {"clouds"},
    {"features"},
    {"maps"},
    {"metrics", "datasets", "plotting", "evaluation"},
    {"cli", "__init__"},
    {"__main__"},
]
ROOT = Path(dgtext.__file__).parent


def layer(name):
    return next(i for i, names in enumerate(LAYERS) if name in names)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_go_down_the_layers_and_use_no_private_api():
    for path in ROOT.rglob("*.py"):
        own = path.relative_to(ROOT).with_suffix("").parts[0]
        for package, *parts in imports(path):
            if package != "dgtext":
                assert not any(part.startswith("_") for part in parts), path
                assert package not in ("torch", "skorch") or own in ("evaluation", "clouds"), path
            elif not parts:
                assert own == "cli" or path.name == "_saved.py", path  # That one reads the version.
            elif parts[0] not in (own, "__version__"):
                assert layer(parts[0]) < layer(own), path


def test_io_knows_no_flag():
    for path in (ROOT / "io").glob("*.py"):
        assert not re.search(r"--[a-z]|argparse", path.read_text("utf-8")), path


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_import_is_light():
    result = python(
        "import sys, gc, numba, dgtext.evaluation, dgtext.cli\nfrom dgtext import *\n"
        "kernels = [k for k in gc.get_objects() if type(k) is type(numba.njit(lambda: 0))]\n"
        "print(sys.modules.keys() & {'torch', 'cvxpy', 'gudhi', 'matplotlib'},"
        " [k for k in kernels if k.signatures])"
    )
    assert result.stdout.strip() == "set() []", result.stderr


def test_without_the_extra_the_error_says_what_to_install():
    result = python(
        "import sys; sys.modules['skorch'] = None\n"
        "from dgtext.evaluation import cross_evaluate; cross_evaluate(['ice'] * 10)"
    )
    assert "pip install 'dgtext[nn]'" in result.stderr.splitlines()[-1]


def test_help_and_version_import_no_numerical_library():
    result = python(
        "import contextlib, sys, dgtext.__main__, dgtext.cli._process\n"
        "for flags in ('--version', '--help', 'embed --help'):\n"
        "    with contextlib.suppress(SystemExit):\n"
        "        dgtext.cli.main(flags.split())\n"
        "print(sys.modules.keys() & {'numpy', 'scipy', 'pandas', 'sklearn', 'numba'})"
    )
    assert result.stdout.splitlines()[-1] == "set()", result.stderr
