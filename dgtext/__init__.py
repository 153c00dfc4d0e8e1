"""scikit-learn transformers that turn text into geometry, and geometry into maps and vectors."""

import lazy_loader

__version__ = "0.2.0"

# Each name is imported at its first use. __init__.pyi lists them, for editors as well.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
