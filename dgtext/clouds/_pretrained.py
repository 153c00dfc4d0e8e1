"""Pretrained models, which are loaded by name, late, and once a process."""

import functools
import os
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from dgtext.io._drafts import FilePath

_LONGEST_WINDOW = 2048  # Attention is quadratic.


@contextmanager
def loading(name: str, library: str, verbose: bool) -> Iterator[None]:
    """Turn a missing library, or a model that cannot be had, into one line.

    The libraries show their progress bars only if ``verbose``.
    """
    try:
        with nullcontext() if verbose else _no_progress_bars():
            yield
    except ImportError as error:
        hint = "In dgtext's checkout, run: pip install '.[encoder]'"
        raise ImportError(f"The model {name!r} needs {library}. {hint}") from error
    except (OSError, ValueError) as error:
        cause = textwrap.shorten(str(error), 300)
        raise ValueError(f"The model {name!r} could not be loaded: {cause}") from None


@contextmanager
def _no_progress_bars() -> Iterator[None]:
    from transformers.utils import logging

    were_shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            logging.enable_progress_bar()


def model_address(model: FilePath) -> str:
    """Return a model's name as it is, or its folder as a path that holds from anywhere."""
    name = os.path.expanduser(model)
    return os.path.abspath(name) if os.path.isdir(name) else name


class Window(NamedTuple):
    """A model's input, and which of its tokens are the text's own."""

    ids: list[int]
    own: np.ndarray


class TokenModel(NamedTuple):
    """A Hugging Face tokenizer and network, and the most tokens that go in at once."""

    tokenizer: Any
    network: Any
    window: int

    def windows(self, text: str) -> list[Window]:
        """Cut a text into inputs. Each token is in one, and a typed ``[SEP]`` stays text."""
        text = text.encode(errors="replace").decode()
        flags = dict.fromkeys(["return_special_tokens_mask", "split_special_tokens"], True)
        whole = self.tokenizer(text, verbose=False, **flags)
        ids, own = whole["input_ids"], np.flatnonzero(np.equal(whole["special_tokens_mask"], 0))
        if not len(own):
            return []
        head, tail = ids[: own[0]], ids[own[-1] + 1 :]
        # Windows are of even length, so that the last is no scrap without context.
        count = -(-len(own) // (self.window - len(head) - len(tail)))
        return [
            Window([*head, *ids[part[0] : part[-1] + 1], *tail], part - part[0] + len(head))
            for part in np.array_split(own, count)
        ]

    def states(self, window: Window) -> Any:
        """Return each layer's tensor. A window goes alone: padding would change the rounding."""
        import torch

        with torch.inference_mode():
            ids = torch.tensor([window.ids], device=self.network.device)
            found = self.network(
                ids, attention_mask=torch.ones_like(ids), output_hidden_states=True
            )
        return found.hidden_states

    def vectors(self, window: Window, layer: int) -> np.ndarray:
        """Return one layer's vectors of the text's own tokens."""
        return self.states(window)[layer][0].cpu().numpy()[window.own]

    def names(self, window: Window) -> list[str]:
        """Spell the text's own tokens."""
        return [self.tokenizer.decode([window.ids[i]]).strip() for i in window.own]


@functools.lru_cache(maxsize=1)
def token_model(name: str, device: str, verbose: bool) -> TokenModel:
    """Load a model from the hub, or from a folder. None of its own code is run."""
    with loading(name, "transformers and torch", verbose):
        import torch
        from transformers import AutoModel, AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        network = AutoModel.from_pretrained(name, trust_remote_code=False)
    window = min(tokenizer.model_max_length, _LONGEST_WINDOW)
    if (positions := getattr(network.config, "max_position_embeddings", window)) < window:
        window = positions - 2  # RoBERTa reserves two.
    network = network.get_encoder() if network.config.is_encoder_decoder else network
    try:
        return TokenModel(tokenizer, network.to(torch.device(device), torch.float32).eval(), window)
    except (RuntimeError, AssertionError) as error:
        raise ValueError(f"device={device!r} cannot be used: {error}") from None
