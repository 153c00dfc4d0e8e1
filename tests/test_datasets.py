import functools
import http.server
import threading

import numpy as np
import pytest

from dgtext import datasets

BOOK = "Header\n*** START OF THE BOOK ***\nGeese flew south early.\n*** END OF THE BOOK ***\nFooter"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Serve a folder on loopback as Walden's publisher. Return the path of the served file."""
    (tmp_path / "site").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}/book.txt"
        monkeypatch.setattr(datasets, "_ADDRESSES", {"walden.txt": address})
        monkeypatch.setitem(datasets._COUNTS, "walden.txt", [4])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("DGTEXT_DATA", str(tmp_path / "cache"))
        yield tmp_path / "site" / "book.txt"
        server.shutdown()


def test_a_download_happens_on_request_and_once(served):
    served.write_text(BOOK)
    with pytest.raises(FileNotFoundError, match="Put walden.txt in .*cache.*download=True"):
        datasets.load_walden()
    assert datasets.load_walden(download=True).data == ["Geese flew south early."]
    served.unlink()
    assert datasets.load_walden(download=True).text == "Geese flew south early."


@pytest.mark.parametrize(
    "content", [None, "<html>Try again later</html>", BOOK.replace(" early", "")]
)
def test_a_failed_download_leaves_nothing(served, tmp_path, content):
    if content:
        served.write_text(content)
    with pytest.raises(OSError, match="Could not download .* Put walden.txt in"):
        datasets.load_walden(download=True)
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "rt-polaritydata.tar.gz").write_text("no archive")
    with pytest.raises(ValueError, match="rt-polaritydata.tar.gz is damaged"):
        datasets.load_csp(data_home=tmp_path)


@pytest.mark.parametrize(
    ("load", "subset", "size", "n_classes"),
    [
        (datasets.load_csp, "all", 10_662, 2),
        (datasets.load_csp, "test", 2133, 2),
        (datasets.load_imdb, "test", 25_000, 2),
        (datasets.load_20newsgroups, "test", 7532, 20),
        (datasets.load_r8, "train", 5485, 8),
    ],
)
def test_published_sizes(data_dir, load, subset, size, n_classes):
    corpus = load(subset)
    assert len(corpus.data) == len(corpus.target) == size
    assert len(np.unique(corpus.target)) == len(corpus.target_names) == n_classes
    assert sum(text.startswith("From:") for text in corpus.data) < size / 100


def test_downloads_are_encrypted_and_their_counts_are_the_corporas(data_dir):
    assert all(address.startswith("https://") for address in datasets._ADDRESSES.values())
    assert datasets._COUNTS.keys() == datasets._ADDRESSES.keys()
    assert len(datasets.load_walden().text.split()) in datasets._COUNTS["walden.txt"]
    assert len(datasets.load_csp().data) in datasets._COUNTS["rt-polaritydata.tar.gz"]
    assert len(datasets.load_imdb("all").data) in datasets._COUNTS["aclImdb_v1.tar.gz"]
    assert len(datasets.load_20newsgroups("all").data) in datasets._COUNTS["20news-bydate.tar.gz"]
