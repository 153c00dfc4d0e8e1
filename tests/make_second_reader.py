"""Write the weights of the second reader of opinions. Run it after a change to the seeds."""

from pathlib import Path

import numpy as np

from dgtext.coding.opinions import _second_reader

if __name__ == "__main__":
    path = Path(_second_reader.__file__).with_name("second_reader.npy")
    np.save(path, _second_reader.learned_weights())
