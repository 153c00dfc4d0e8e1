"""``dgtext open``."""

import tempfile
import threading
import webbrowser
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from dgtext.cli._main import explained
from dgtext.workbench._job import warnings_as_notices
from dgtext.workbench._serving import serve
from dgtext.workbench._workbench import Workbench


def run(args: Namespace) -> None:
    """Serve the workbench until Ctrl-C. A new project goes beside the file, or else here."""
    path = Path(args.input).expanduser() if args.input else None
    folder = path.resolve(strict=True).parent if path else Path.cwd()
    with (
        tempfile.TemporaryDirectory() as scratch,
        warnings_as_notices(),
        closing(Workbench(folder, Path(scratch), not args.no_pretrained, explained)) as workbench,
    ):
        if path:
            workbench.begin_with(path)
        serve(workbench, args.port, partial(_announce, opens_browser=not args.no_browser))


def _announce(address: str, opens_browser: bool) -> None:
    print(f"The workbench is at {address}")
    print("Every edit is saved as you make it. Ctrl-C stops the workbench.", flush=True)
    if opens_browser:  # A browser in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
