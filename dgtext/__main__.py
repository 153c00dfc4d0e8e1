"""``python -m dgtext``, and the ``dgtext`` script."""

import signal


def run() -> None:
    """Run the command in ``sys.argv``, and exit."""
    # Before and after the command there is nothing to clean up, so Ctrl-C just ends the process.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from dgtext.cli import _process

    _process.run()


if __name__ == "__main__":
    run()
