"""The command line: arguments and files, with no logic of its own."""

from dgtext.cli._main import main

__all__ = ["main"]
