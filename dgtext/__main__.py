"""``python -m dgtext``."""

import sys

from dgtext.cli import main

if __name__ == "__main__":
    sys.exit(main())
