"""The start of a worker process. It imports nothing slow before it is deaf to Ctrl-C."""

import pickle
import signal

received: list[object] = []


def receive(model: bytes) -> None:
    """Keep the model. Ctrl-C is for the parent, which ends its workers without a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    received.append(pickle.loads(model))
