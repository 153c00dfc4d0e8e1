"""A language model that gives a vector for each token. It is loaded late, and once a process."""

import functools
from typing import Any, NamedTuple

import numpy as np

from dgtext._core._validation import encodable
from dgtext.encoders._calling import loading

_LONGEST_WINDOW = 2048  # Attention is quadratic.


class Window(NamedTuple):
    """A model's input, and the positions in it of the tokens that come from the text."""

    ids: list[int]
    positions: np.ndarray


class TokenModel(NamedTuple):
    """A Hugging Face tokenizer and network, and the most tokens that go in at once."""

    tokenizer: Any
    network: Any
    window: int

    def windows(self, text: str) -> list[Window]:
        """Cut a text into inputs. Each token is in one, and a typed ``[SEP]`` stays text."""
        text = encodable(text)
        flags = dict.fromkeys(["return_special_tokens_mask", "split_special_tokens"], True)
        whole = self.tokenizer(text, verbose=False, **flags)
        ids = whole["input_ids"]
        positions = np.flatnonzero(np.equal(whole["special_tokens_mask"], 0))
        if not len(positions):
            return []
        head, tail = ids[: positions[0]], ids[positions[-1] + 1 :]
        # Windows are of even length, so that the last is no scrap without context.
        count = -(-len(positions) // (self.window - len(head) - len(tail)))
        windows = []
        for part in np.array_split(positions, count):
            inside = ids[part[0] : part[-1] + 1]
            windows.append(Window([*head, *inside, *tail], part - part[0] + len(head)))
        return windows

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
        return self.states(window)[layer][0].cpu().numpy()[window.positions]

    def names(self, window: Window) -> list[str]:
        """Spell the text's own tokens."""
        return [self.tokenizer.decode([window.ids[i]]).strip() for i in window.positions]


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
