"""scikit-learn transformers that turn text into geometry, and geometry into small vectors."""

from dgtext.features._stack_pad import StackPad
from dgtext.geometry._realize import realize
from dgtext.graphs._graph_of_words import GraphOfWords
from dgtext.graphs._word_graph import WordGraph
from dgtext.text._cleaner import TextCleaner
from dgtext.text._ngrams import NgramIncidence
from dgtext.text._sentences import split_sentences

__version__ = "0.1.0"

__all__ = [
    "GraphOfWords",
    "NgramIncidence",
    "StackPad",
    "TextCleaner",
    "WordGraph",
    "realize",
    "split_sentences",
]
