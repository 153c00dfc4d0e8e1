"""``python -m dgtext``, and the ``dgtext`` script."""

from dgtext.cli._process import run

if __name__ == "__main__":
    run()
