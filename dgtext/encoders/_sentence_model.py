"""A pretrained model that gives a vector for each text. It is loaded late, and once a process."""

import functools

from dgtext.encoders._calling import Encoder
from dgtext.encoders._loading import loading


@functools.lru_cache(maxsize=1)
def sentence_model(name: str, verbose: bool) -> Encoder:
    """Return the ``encode`` of the sentence-transformers model that has this name or folder."""
    with loading(name, "sentence-transformers", verbose):
        from sentence_transformers import SentenceTransformer

        # In 16 bits, a text's vector depends on its batch.
        model = SentenceTransformer(name, model_kwargs={"dtype": "float32"})
    return functools.partial(model.encode, show_progress_bar=False)
