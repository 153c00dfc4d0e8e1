"""LanguageModel: which model may read the texts, and where it runs."""

from dataclasses import KW_ONLY, dataclass
from urllib.parse import urlsplit

from dgtext._core._validation import check_integer


@dataclass(frozen=True)
class LanguageModel:
    """A chat model that judges some of a map's texts, and words its themes and key points.

    **The texts that it reads are sent to** ``url``. It needs the extra ``llm``. A key is taken from
    the variable ``DGTEXT_LLM_KEY``, or for OpenAI's own address also from ``OPENAI_API_KEY``.

    Parameters
    ----------
    name : str
        The model's name on its server.
    url : str
        The address of a server that speaks OpenAI's chat protocol, such as Ollama's
        ``"http://localhost:11434/v1"``.
    budget : int, default=300
        The most texts that it judges of one file. The coder learns the rest from those.
    language : str or None, default=None
        The language in which it words themes and key points. None is that of the texts.
    timeout : float, default=120
        The seconds to wait for one answer.

    Examples
    --------
    >>> LanguageModel("qwen3", url="http://localhost:11434/v1").budget
    300
    """

    name: str
    url: str
    _: KW_ONLY
    budget: int = 300
    language: str | None = None
    timeout: float = 120

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise ValueError(f"A language model needs a name; got {self.name!r:.60}.")
        check_integer(self.budget, "budget", 0)
        if not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise ValueError(f"timeout must be a number of seconds; got {self.timeout!r:.60}.")
        address = urlsplit(self.url if isinstance(self.url, str) else "")
        if address.username or address.password or address.query:  # It is not shown.
            raise ValueError("The model's address must hold no key. Put that in DGTEXT_LLM_KEY.")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError(
                "A language model needs its server's address, such as http://localhost:11434/v1; "
                f"got {self.url!r:.80}."
            )
