import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import dgtext

LAYERS = [
    {"_core"},
    {"geometry", "_drawing"},
    {"topology", "io"},
    {"text", "encoders", "streaming", "manifold"},
    {"graphs"},
    {"embeddings"},
    {"clouds"},
    {"features"},
    {"passages"},
    {"coding"},
    {"topics"},
    {"key_points"},
    {"findings"},
    {"reports"},
    {"project"},
    {"_legacy", "llm"},
    {"maps"},
    {"metrics", "datasets", "plotting", "evaluation", "testing"},
    {"workbench"},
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
        folder = path.relative_to(ROOT).with_suffix("").parts[0]
        for package, *parts in imports(path):
            if package != "dgtext":
                assert not any(part.startswith("_") for part in parts), path
                if package in ("torch", "skorch"):
                    assert folder in ("evaluation", "encoders"), path
            elif not parts:
                assert folder == "cli" or path.name == "_saved.py", path  # It reads the version.
            elif parts[0] not in (folder, "__version__"):
                assert layer(parts[0]) < layer(folder), path


def private_members(tree):
    """Return the private names that a module's own classes define."""
    names = set()
    for kind in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
        for node in ast.walk(kind):
            if isinstance(node, ast.FunctionDef):
                names.add(node.name)
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
                names.add(node.attr)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.add(node.id)
    return names


def members_used(tree):
    """Yield each name that is read from an object other than ``self``, also by ``getattr``."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            if ast.unparse(node.value) not in ("self", "cls", "super()"):
                yield node.attr
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("getattr", "hasattr"):
            yield getattr(node.args[1], "value", "")


def test_no_module_uses_the_private_members_of_another_modules_class():
    # These are public in spite of their spelling: a named tuple's, and os._exit.
    public = {"_asdict", "_fields", "_make", "_replace", "_exit"}
    for path in ROOT.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        private = {name for name in members_used(tree) if re.fullmatch("_[a-z].*", str(name))}
        assert private - public <= private_members(tree), path


def test_each_folder_is_small_and_describes_itself():
    for path in ROOT.glob("*/**/__init__.py"):
        assert len([*path.parent.glob("*.py")]) <= 13, path
        assert len(ast.get_docstring(ast.parse(path.read_text("utf-8"))).splitlines()) >= 3, path


def test_a_name_that_modules_share_has_one_definition():
    defined = Counter(
        node.name
        for path in ROOT.rglob("*.py")
        if "cli" not in path.relative_to(ROOT).parts  # Each command has its own run.
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in defined.items() if count > 1] == []


def test_io_knows_no_flag():
    for path in (ROOT / "io").rglob("*.py"):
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
    assert "pip install '.[nn]'" in result.stderr.splitlines()[-1]


def test_help_and_version_import_no_numerical_library():
    result = python(
        "import contextlib, sys, dgtext.__main__, dgtext.cli._process\n"
        "for flags in ('--version', '--help', 'embed --help'):\n"
        "    with contextlib.suppress(SystemExit):\n"
        "        dgtext.cli.main(flags.split())\n"
        "print(sys.modules.keys() & {'numpy', 'scipy', 'pandas', 'sklearn', 'numba'})"
    )
    assert result.stdout.splitlines()[-1] == "set()", result.stderr
