"""The largest inputs that dgtext takes. docs/limits.md gives the reason for each."""

TEXT_CHARACTERS = 50_000_000
GRAPH_VERTICES = 1_000_000
GRAPH_EDGES = 20_000_000
SYNTAX_PAIRS = 2_000_000
SPEECH_WORDS = 30_000
SHUFFLES = 10_000
SDP_VERTICES = {"clarabel": 600, "scs": 300}
COMPONENTS = 4096
WORD_COMPONENTS = 1024
CLASSES = 2000
CLOUD_POINTS = 10_000
SIMPLICES = 10_000_000
ALIGNED_POINTS = 2000
DRAWN_WORDS = 900
NEIGHBOURS = 1000
TOPICS = 1000
THEMES = 500
BREAKDOWN_FIGURES = 1_000_000  # Groups, times themes, times opinions.
PAGE_POINTS, PAGE_CHARACTERS = 200_000, 100_000_000
REPORTED_TEXTS = 50_000  # Of a later file that only a table is asked for. More are streamed.
UPLOAD_BYTES = 2**30
REQUEST_BYTES = 2**24  # Of any other request to the workbench.
PROJECT_BYTES = 8 * 2**30
DENSE_BYTES = 4 * 2**30


def check_limit(size: int, limit: int, what: str, way_out: str) -> None:
    """Refuse a ``size`` above ``limit``. ``what`` is a sentence with ``{}`` for the size."""
    if size > limit:
        raise ValueError(f"{what.format(f'{size:,}')}; the limit is {limit:,}. {way_out}")


def check_dense(n_rows: int, n_columns: int, way_out: str, itemsize: int = 8) -> None:
    """Refuse an array that is too large, before it is allocated."""
    what = f"An array of {n_rows:,} x {n_columns:,} numbers would take {{}} bytes"
    check_limit(itemsize * int(n_rows) * int(n_columns), DENSE_BYTES, what, way_out)
