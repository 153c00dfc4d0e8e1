"""``dgtext open``."""

import threading
import webbrowser
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from dgtext.io._drafts import scratch_folder
from dgtext.workbench._job import warnings_as_notices
from dgtext.workbench._serving import serve
from dgtext.workbench._workbench import Workbench


def run(args: Namespace) -> None:
    """Serve the workbench until Ctrl-C. A new project goes beside the file, or else here."""
    path = Path(args.input).expanduser() if args.input else None
    folder = path.resolve(strict=True).parent if path else Path.cwd()
    with (
        scratch_folder() as scratch,
        warnings_as_notices(),
        closing(Workbench(folder, scratch, not args.no_pretrained)) as workbench,
    ):
        if path:
            workbench.begin_with(path)
        launcher = None if args.no_browser else scratch / "workbench.html"
        serve(workbench, args.port, partial(_announce, launcher=launcher))


def _announce(address: str, launcher: Path | None) -> None:
    print(f"The workbench is at {address}")
    print("Every edit is saved as you make it. Ctrl-C stops the workbench.", flush=True)
    if launcher:
        _write_launcher(launcher, address)
        # A browser in the terminal would not return.
        threading.Thread(target=webbrowser.open, args=(launcher.as_uri(),), daemon=True).start()


def _write_launcher(path: Path, address: str) -> None:
    """Write a page that leads to the address, and that only this user can read.

    The address holds the workbench's secret, and any user can read a browser's command line.
    """
    path.touch(0o600, exist_ok=False)
    path.write_text(
        f'<!doctype html><meta charset="utf-8"><title>dgtext</title>'
        f'<meta http-equiv="refresh" content="0;url={address}">'
        f'<p><a href="{address}">Open the workbench</a>.</p>',
        "utf-8",
    )
