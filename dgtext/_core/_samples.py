"""The array in which token lists, graphs and clouds pass from step to step."""

import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np


class Samples(np.ndarray):
    """An object array that is pickled as one block of bytes.

    ``Pipeline(memory=...)`` hashes each step's input with a pickler that is written in Python. On
    an ordinary array of many small objects, that takes longer than the steps do.
    """

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.dtype != object or self.ndim != 1:
            return np.asarray(self).__reduce_ex__(protocol)
        return unpickled_samples, (pickle.dumps(self.tolist(), 4),)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def object_array(samples: Sequence[object]) -> Samples:
    """Return an array with one item for each sample, whatever the samples' own shapes."""
    return np.fromiter(samples, dtype=object, count=len(samples)).view(Samples)


def unpickled_samples(block: bytes) -> Samples:
    """Open what ``Samples`` has pickled. Pickles name this function."""
    return object_array(pickle.loads(block))
