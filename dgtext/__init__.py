"""scikit-learn transformers that turn text into geometry, and geometry into small vectors."""

from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.clouds._dg_realizer import DGRealizer
from dgtext.clouds._sentence_vectors import SentenceVectors
from dgtext.clouds._word_vectors import WordVectors
from dgtext.features._mean_pool import MeanPool
from dgtext.features._signature import PersistenceSignature
from dgtext.features._stack_pad import StackPad
from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry._realize import realize
from dgtext.graphs._graph_of_words import GraphOfWords
from dgtext.graphs._word_graph import WordGraph
from dgtext.text._cleaner import TextCleaner
from dgtext.text._ngrams import NgramIncidence
from dgtext.text._sentences import split_sentences

__version__ = "0.1.0"

__all__ = [
    "CorpusRealizer",
    "DGRealizer",
    "DGVectorizer",
    "GraphOfWords",
    "MeanPool",
    "NgramIncidence",
    "PersistenceSignature",
    "SentenceVectors",
    "StackPad",
    "TextCleaner",
    "WordGraph",
    "WordVectors",
    "realize",
    "split_sentences",
]
