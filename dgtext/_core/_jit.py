"""The one way in which dgtext compiles a function.

Python calls a ``kernel``; a kernel calls ``helper`` functions. numba's cache does not notice a
change to a helper or a constant in another file. So a kernel's cache is sealed with the source of
its module, and of each module of dgtext from which that one imports.

Arithmetic is kept in the order written, which costs the SDP half its speed. With ``fastmath``,
rounding differs between CPUs, and between fresh and cached code. A solver turns that into
another solution, and a saved pipeline's output would change.

Compiling a kernel takes longer than a small job does in Python. So a ``late_kernel`` is compiled
only once a process has given it enough work.
"""

import contextlib
import functools
import hashlib
import logging
import os
import re
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from dgtext._core.working._interrupts import check_stop

P = ParamSpec("P")
R = TypeVar("R")
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_SEAL = "sha256"
_STAND_IN_CALLS = 500  # However small they are, a stand-in takes no more calls.
_IMPORT = re.compile(r"^from (dgtext\.[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_config: Any = numba.config  # It makes its attributes as it runs.
_JIT_IS_DISABLED = bool(_config.DISABLE_JIT)
_lock = threading.Lock()


class _Compiling(event.Listener):
    """Sets ``NUMBA_DISABLE_JIT`` aside while dgtext's code, and only that, is compiled.

    Some kernels are written in vector instructions, which Python cannot run.
    """

    def __init__(self) -> None:
        self._earlier: list[int] = []  # numba compiles in one thread at a time, but may nest.

    def on_start(self, started: event.Event) -> None:
        self._earlier.append(_config.DISABLE_JIT)
        if _is_ours(started):
            _config.DISABLE_JIT = 0

    def on_end(self, ended: event.Event) -> None:
        _config.DISABLE_JIT = self._earlier.pop()


def _is_ours(compiling: event.Event) -> bool:
    return (compiling.data["dispatcher"].py_func.__module__ or "").startswith("dgtext.")


def _jitted(function: Callable[..., Any], **options: Any) -> Any:
    if not _JIT_IS_DISABLED:
        return numba.njit(function, **options, **_OPTIONS)
    with global_compiler_lock:  # Another thread may be compiling, with the setting put aside.
        disabled, _config.DISABLE_JIT = _config.DISABLE_JIT, 0
        try:
            return numba.njit(function, **options, **_OPTIONS)
        finally:
            _config.DISABLE_JIT = disabled


def helper(function: Callable[P, R], fastmath: bool | set[str] = False) -> Callable[P, R]:
    """Compile ``function`` into each kernel that calls it."""
    return _jitted(function, fastmath=fastmath)


def plain_helper(function: Callable[P, R]) -> Callable[P, R]:
    """Do as ``helper`` does, but leave ``function`` uncompiled where Python calls it."""
    return register_jitable(error_model=_OPTIONS["error_model"])(function)


class kernel(Generic[P, R]):
    """Compile ``function`` at its first call, and keep the machine code in the user's cache.

    By itself numba writes beside the source, where the files outlive an uninstall, and runs
    whatever it finds there. Here each kernel has a folder, sealed by a checksum.
    """

    def __init__(self, function: Callable[P, R], fastmath: bool = False) -> None:
        self._function = function
        self._jit: Any = functools.partial(_jitted, function, fastmath=fastmath)
        self._compiled: Any = None
        self._folder: Path | None = None
        self._sealed = 0  # How many signatures the seal covers.

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        check_stop()
        compiled = self._compiled or self._open()
        try:
            result = compiled(*args, **kwargs)
        except OSError:  # The cache has failed, as on a full disk. The kernel has not run yet.
            self._compiled, self._folder = self._jit(), None
            return self._compiled(*args, **kwargs)
        if self._folder and self._sealed != (count := len(compiled.overloads)):
            self._sealed = count
            with contextlib.suppress(OSError):
                if compiled.stats.cache_misses:
                    (self._folder / _SEAL).write_bytes(_checksum(self._folder, self._function))
        return result

    @property
    def is_ready(self) -> bool:
        """Whether the kernel has been compiled, in this process or in an earlier one."""
        compiled = self._open()
        return bool(compiled.overloads or (self._folder and (self._folder / _SEAL).is_file()))

    def _open(self) -> Any:
        with _lock:
            if self._compiled is None:
                chosen = _config.CACHE_DIR
                self._folder = _sound_folder(chosen, self._function)
                _config.CACHE_DIR = str(self._folder)
                try:
                    self._compiled = self._jit(cache=self._folder is not None)
                finally:
                    _config.CACHE_DIR = chosen
            return self._compiled


class LateKernel(kernel[P, R]):
    """A kernel that leaves its first calls to a ``stand_in``, unless it is in the cache already.

    No result may depend on which of the two has run. The ``work`` of each call is taken from an
    ``allowance``, which is about what the stand-in can do in the time that compiling takes.
    """

    allows_stand_ins = True  # The tests turn this off, so that they run the compiled code.

    def __init__(
        self,
        function: Callable[P, R],
        allowance: float,
        work: Callable[..., float],
        stand_in: Callable[P, R],
    ) -> None:
        super().__init__(function)
        self._allowance, self._work, self._stand_in = allowance, work, stand_in
        self._least_work = allowance / _STAND_IN_CALLS

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._allowance >= 0 and self.allows_stand_ins:
            work = np.inf if self.is_ready else self._work(*args)
            self._allowance -= max(work, self._least_work)
            if self._allowance >= 0:
                check_stop()
                with np.errstate(all="ignore"):  # A hash is meant to overflow.
                    return self._stand_in(*args, **kwargs)
        return self.run_compiled(*args, **kwargs)

    def run_compiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        """Call the kernel itself, however little the work."""
        return super().__call__(*args, **kwargs)


def late_kernel(
    allowance: float,
    work: Callable[..., float] = lambda first, *_: first.size,
    stand_in: Callable[..., Any] | None = None,
) -> Callable[[Callable[P, R]], LateKernel[P, R]]:
    """Make a ``LateKernel``. By default Python runs the function itself, as its stand-in."""
    return lambda function: LateKernel(function, allowance, work, stand_in or function)


def _sound_folder(root: str, function: Callable[..., object]) -> Path | None:
    """Return a writable folder that holds the function's undamaged code or nothing, or None."""
    source = function.__code__.co_filename
    install = hashlib.sha256(os.fsencode(source + sys.version)).hexdigest()[:12]
    folder = Path(root or platformdirs.user_cache_path("dgtext") / "kernels")
    folder /= f"{function.__name__}-{install}"
    try:
        seal = folder / _SEAL
        if not seal.is_file() or seal.read_bytes() != _checksum(folder, function):
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(folder)
            folder.mkdir(parents=True, exist_ok=True)
        writable = all(os.access(path, os.W_OK) for path in (folder, *folder.glob("*")))
    except OSError:
        return None
    return folder if writable and os.path.isfile(source) else None


def _checksum(folder: Path, function: Callable[..., object]) -> bytes:
    """Sum up a kernel's machine code, and the source that it may have been made from."""
    machine_code = b"".join(path.read_bytes() for path in sorted(folder.glob("*/*.nb[ic]")))
    return hashlib.sha256(_source_sum(function.__module__) + machine_code).digest()


@functools.cache
def _source_sum(module: str) -> bytes:
    """Sum up a module's source, and that of the modules of dgtext that it imports, at any depth."""
    sources, waiting = dict[str, bytes](), [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (file := getattr(sys.modules.get(name), "__file__", None)):
            sources[name] = Path(file).read_bytes()
            for package, names in _IMPORT.findall(sources[name].decode()):
                waiting += package, *(f"{package}.{part}" for part in re.findall(r"\w+", names))
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).digest()


class _Notice(event.Listener):
    """Says once why a first run is slow. numba sends this event only when its cache has missed."""

    given = False

    def on_start(self, started: event.Event) -> None:
        if _is_ours(started) and not self.given:
            self.given = True
            logging.getLogger("dgtext").warning(
                "dgtext: compiling for this machine, which takes some seconds. The result is kept."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())
event.register("numba:compile", _Compiling())
