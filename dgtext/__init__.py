"""scikit-learn transformers that turn text into geometry, and geometry into maps and vectors."""

__version__ = "0.5.0"


# Each name is imported at its first use. __init__.pyi lists them, for editors as well. Even the
# loader is imported late, because the command line cannot handle Ctrl-C until this file has run.
def _attach() -> None:
    import lazy_loader

    names = "__getattr__", "__dir__", "__all__"
    globals().update(zip(names, lazy_loader.attach_stub(__name__, __file__), strict=True))


def __getattr__(name: str) -> object:
    _attach()
    return globals()[name] if name == "__all__" else __getattr__(name)


def __dir__() -> list[str]:
    _attach()
    return __dir__()
