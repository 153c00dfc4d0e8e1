"""The command line: arguments and files, with no logic of its own.

``_arguments`` declares the flags, and each command has a file, or the folder ``mapping``, with a
``run`` function. ``_main`` turns a failure into one line, and ``_process`` handles the signals.
"""

from dgtext.cli._main import main

__all__ = ["main"]
