import bz2
import gzip
import lzma
import pickle

import numpy as np
import pandas as pd
import pytest
from corpus import LABELS, TEXTS, letter_counts, word_vectors
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import make_pipeline

from dgtext import (
    CorpusRealizer,
    DGRealizer,
    DGVectorizer,
    GraphOfWords,
    MeanPool,
    SentenceVectors,
    TextCleaner,
    WordVectors,
)

WORDS = ["café", "Paris", "42", "#"]
TABLE = np.array([[0.5, -1, 2], [1e-3, 0, 3], [4, 5, 6], [7, 8, 9.25]], np.float32)
GLOVE = "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(WORDS, TABLE, strict=True))
TEXT = "4 3\n" + GLOVE


def binary(end=b"\n"):
    entries = zip(WORDS, TABLE, strict=True)
    return b"4 3\n" + b"".join(w.encode() + b" " + row.tobytes() + end for w, row in entries)


@pytest.fixture
def load(tmp_path):
    def load(content, **settings):
        path = tmp_path / f"vectors{len(list(tmp_path.iterdir()))}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return WordVectors(path, **settings).fit()

    return load


FORMS = {
    "word2vec": TEXT,
    "glove": GLOVE,
    "fasttext": TEXT.replace("\n", " \n"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "tabs": GLOVE.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "no last newline": GLOVE.strip(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16, big-endian": ("\ufeff" + GLOVE).encode("utf-16-be"),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "gzipped text": gzip.compress(GLOVE.encode(), mtime=0),
    "gzipped binary": gzip.compress(binary(), mtime=0),
    "bz2": bz2.compress(binary()),
    "xz": lzma.compress(TEXT.encode()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("max_words", [None, 2, 99])
def test_every_form_gives_the_same_table(load, form, max_words):
    vectors = load(FORMS[form], max_words=max_words)
    assert list(vectors.vocabulary_) == WORDS[:max_words]
    assert_array_equal(vectors.embedding_, TABLE[:max_words])


def test_a_token_may_hold_spaces(load):
    vectors = load("new york 1.0 2.0\nx 3.0 4.0\nroute 66 5.0 6.0\n. . . 7.0 8.0\n\xa0 1 1\n")
    assert list(vectors.vocabulary_) == ["new york", "x", "route 66", ". . .", "\xa0"]
    assert_array_equal(vectors.embedding_[2], [5, 6])


@pytest.mark.parametrize("word", ["\x1a", "a\x01b", "Le Mans"])
@pytest.mark.parametrize("content", [TEXT.encode(), binary()])
def test_odd_words_leave_the_numbers_whole(load, content, word):
    vectors = load(content.replace(b"Paris", word.encode()))
    assert list(vectors.vocabulary_) == ["café", word, "42", "#"]
    assert_array_equal(vectors.embedding_, TABLE)


def test_gloves_header_does_not_count_its_last_row(load):
    assert list(load(TEXT + "<unk> 0 0 1\n").vocabulary_) == [*WORDS, "<unk>"]
    with pytest.raises(ValueError, match="promises 4 vectors, but there are 5"):
        load(TEXT + "more 0 0 1\n")


@pytest.mark.parametrize("content", [TEXT.encode(), binary()])
@pytest.mark.parametrize("word", ["naï", "東京"])
def test_a_word_cut_inside_a_character(load, content, word):
    with pytest.warns(UserWarning, match="end inside a character"):
        vectors = load(content.replace(b"Paris", word.encode()[:-1]))
    assert list(vectors.vocabulary_)[1] == word[:-1] + "\ufffd"
    assert_array_equal(vectors.embedding_, TABLE)


def test_another_encoding_is_named_and_can_be_set(load):
    with pytest.raises(ValueError, match="line 2 is not utf-8.* Set encoding"):
        load(TEXT.encode("cp1252"))
    assert list(load(TEXT.encode("cp1252"), encoding="cp1252").vocabulary_) == WORDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.replace(" 5.0", ""), "line 4 has 2 numbers; expected 3"),
        (TEXT.replace("5.0", "5.0 5.5"), "line 4 has 4 numbers; expected 3"),
        (TEXT.replace("5.0", "nan"), "line 4 has a value that is not"),
        (TEXT.replace("5.0", "five"), "line 4 has a value that is not"),
        (GLOVE.replace(".", ","), "line 1 .* decimal points"),
        (TEXT.replace("4 3", "9 3"), "9 vectors, but there are 4 up to line 5"),
        (binary()[:-5], "offset 5\\d, in vector 4 of 4"),
        (binary().replace(b"4 3", b"3 3"), "more follow offset"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-12], "truncated or damaged near offset"),
        ("", "no vectors"),
        (binary(b"").replace(b"Paris", b"Le Mans"), "vector [23]"),
        (b"PK\x03\x04" + bytes(99), "zip archive"),
        ((793712314).to_bytes(4, "little") + bytes(99), "fastText model"),
        ("99999999999 300\n", "Set max_words"),
    ],
)
def test_damage_is_located(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


@given(
    st.sampled_from([b"", b"2 2\n", b"\x1f\x8b", b"\xff\xfe", binary(), TEXT.encode()]),
    st.integers(0, 80),
    st.binary(max_size=60),
    st.integers(0, 80),
)
def test_any_bytes_give_a_table_or_an_error(load, base, start, noise, stop):
    try:
        vectors = load(base[:start] + noise + base[stop:])
    except ValueError as error:
        message = str(error)
    else:
        message = "vectors"
        assert np.isfinite(vectors.embedding_).all()
        assert len(vectors.embedding_) == len(vectors.vocabulary_) > 0
    assert "vectors" in message  # An error names the file.


def test_case_is_a_fallback():
    vectors = WordVectors({"Apple": [1], "apple": [2], "Paris": [3], "PARIS": [4]}).fit()
    cloud = vectors.transform([["apple", "Apple", "paris", "PARIS", "zebra"]])[0]
    assert cloud.ravel().tolist() == [2, 1, 3, 4]


def test_unknown_words_are_counted():
    with pytest.warns(UserWarning, match="75% of the tokens are unknown"):
        vectors = WordVectors({"ice": [1]}).fit([["ice", "x"], ["y", "z"]])
    assert (vectors.unknown_share_, vectors.unknown_share([["ice"]])) == (0.75, 0)


@pytest.mark.parametrize("source", [{"a": [1], "b": [1, 2]}, {"a": [1], "b": [np.nan]}])
def test_a_bad_mapping_names_the_word(source):
    with pytest.raises(ValueError, match="'b'"):
        WordVectors(source).fit()


def test_a_clone_copies_no_table(load):
    source = word_vectors()
    assert clone(DGRealizer(anchors=WordVectors(source))).anchors.source is source
    fitted = load(TEXT)
    assert clone(fitted).fit().embedding_ is fitted.embedding_


def test_a_large_mapping_is_not_printed():
    source = dict.fromkeys(map(str, range(50_000)), np.zeros(300))
    pipeline = make_pipeline(TextCleaner(), WordVectors(source), MeanPool())
    assert "<50,000 words>" in repr(pipeline)
    assert len(pipeline._repr_html_()) < 100_000


def test_a_fitted_estimator_needs_no_file_and_a_changed_file_is_read_again(load):
    fitted = load(TEXT)
    saved = pickle.dumps(fitted)
    fitted.source.write_text("ice 1 2\n")
    assert list(clone(fitted).fit().vocabulary_) == ["ice"]
    fitted.source.unlink()
    assert_array_equal(pickle.loads(saved).transform([["paris"]])[0], TABLE[[1]])


def test_the_real_file_equals_gensims_reading(data_dir):
    gensim = pytest.importorskip("gensim")
    path = data_dir / "word2vec-googlenews-44k.bin.gz"
    reference = gensim.models.KeyedVectors.load_word2vec_format(path, binary=True)
    for source in (path, reference):
        vectors = WordVectors(source).fit()
        assert list(vectors.vocabulary_) == reference.index_to_key
        assert_array_equal(vectors.embedding_, reference.vectors)


class Encoder:
    def encode(self, sentences):
        return letter_counts(sentences)


@pytest.mark.parametrize("encoder", [letter_counts, Encoder()])
def test_a_document_is_the_cloud_of_its_sentences(encoder):
    step = SentenceVectors(encoder)
    clouds = step.fit_transform(["Bean rows. Deep pond.", ""])
    assert clouds[0].tolist() == [[1, 1, 1], [0, 2, 1]]
    assert clouds[1].shape == (0, 3)
    assert clone(step).encoder is encoder


def test_sentence_means_as_in_the_paper():
    table = word_vectors()
    encoder = make_pipeline(TextCleaner(), WordVectors(table), MeanPool())
    cloud = SentenceVectors(encoder).fit_transform(["Bean and hoe. The tide."])[0]
    assert_allclose(cloud, [(table["bean"] + table["hoe"]) / 2, table["tide"]])
    with pytest.raises(ValueError, match="end it with MeanPool"):
        SentenceVectors(encoder[:2]).fit(TEXTS)


def test_a_transformer_is_fitted_on_sentences_unless_frozen():
    documents = [f"{text} {text}" for text in TEXTS]
    learned = SentenceVectors(DGVectorizer(supervised=True)).fit(documents, LABELS).encoder_
    frozen = SentenceVectors(FrozenEstimator(learned)).fit(["Other words."])
    assert_array_equal(frozen.transform(TEXTS[:1])[0], learned.transform(TEXTS[:1]))


@pytest.mark.parametrize("content", ["cat 1 0.5\ndog 0 0.25\n", "cat 1 0.5\ndog 0.0 0.25\n"])
def test_a_whole_number_is_a_coordinate(load, content):
    assert load(content).embedding_.tolist() == [[1, 0.5], [0, 0.25]]


def test_a_data_frame_is_indexed_by_word():
    assert list(WordVectors(pd.DataFrame(TABLE, WORDS, list("xyz"))).fit().vocabulary_) == WORDS


def test_a_fitted_table_warns_of_another_language():
    vectors, tokens = WordVectors({"ice": [1]}).fit(), [["лёд"] * 20]
    with pytest.warns(UserWarning, match="100% of the tokens"):
        vectors.transform(tokens)
    with pytest.warns(UserWarning, match="100% of the tokens"):
        DGRealizer(anchors=vectors).fit(GraphOfWords().transform(tokens))


def test_no_two_estimators_share_a_table_that_can_change(load):
    first = load(TEXT)
    graphs = GraphOfWords().transform([["café", "paris"]])
    learned = CorpusRealizer(2).fit([["café", "paris"]])
    for table in (first, learned):
        realizer = DGRealizer(2, anchors=table)
        twins = [clone(realizer).anchors, realizer.fit(graphs).anchors_]
        for twin in [*twins, clone(first).fit()]:
            twin.vocabulary_.clear()
            assert table.vocabulary_
    assert not np.shares_memory(realizer.anchors_.embedding_, learned.embedding_)
    with pytest.raises(ValueError, match="WRITEABLE"):
        first.embedding_.setflags(write=True)
