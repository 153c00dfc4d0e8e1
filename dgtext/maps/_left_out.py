"""The words that a map leaves out of its vectors and its names."""

from typing import NamedTuple


class LeftOut(NamedTuple):
    """The language's function words, and the words that the user has banned.

    A function word may stand within a name, but not at its ends. A banned word stands nowhere.
    """

    function_words: frozenset[str]
    banned: frozenset[str]

    @property
    def stop_words(self) -> frozenset[str]:
        """Both kinds together."""
        return self.function_words | self.banned
