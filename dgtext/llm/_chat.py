"""The talk with a model's server, in OpenAI's chat protocol. Each good answer is kept on disk."""

import hashlib
import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
import platformdirs

from dgtext._core._optional import require
from dgtext.io._safe_text import printable
from dgtext.llm._model import LanguageModel

_RETRIES = 4  # After a time-out, a 429 or a server's error. The client obeys Retry-After.
_OF_ONE_REQUEST = 400, 413, 422  # Statuses after which the next text may still be read.
_OPENAI, _LOOPBACK = "api.openai.com", ("localhost", "127.0.0.1", "::1")
_HINTS = {
    401: " The key is taken from DGTEXT_LLM_KEY.",
    404: " Check the model's name, and whether the address should end in /v1.",
}


class BadAnswer(ValueError):
    """One answer is of no use. The next may be."""


class ServerFailure(ValueError):
    """No more answers can be had."""


class Prompt(NamedTuple):
    """What is asked. The ``material`` has the users' words, and is never part of the orders."""

    orders: str
    material: dict[str, Any]
    kind: Any  # The type of the answer, which msgspec can check and describe.


class Chat:
    """Asks one model. ``notice`` is said before anything is first sent."""

    def __init__(self, model: LanguageModel, notice: str) -> None:
        self._model, self._notice, self._lock = model, notice, threading.Lock()
        self._openai = require("openai", "A language model")
        self._settings: dict[str, Any] = {"temperature": 0}
        host, omitted = urlsplit(model.url).hostname, self._openai.Omit()
        of_openai = os.environ.get("OPENAI_API_KEY") if host == _OPENAI else None
        self._key = (os.environ.get("DGTEXT_LLM_KEY") or of_openai or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ValueError("The language model's key has characters that no key can have.")
        self._client = self._openai.OpenAI(
            base_url=model.url.rstrip("/").removesuffix("/chat/completions"),
            api_key=self._key or "none",  # The client needs one, and a local server does not.
            timeout=model.timeout,
            max_retries=_RETRIES,
            # Texts go to the named address alone, and to no proxy if that is on this machine.
            http_client=self._openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=host not in _LOOPBACK
            ),
        )
        # The client adds headers from the user's settings for OpenAI. No other server gets those.
        is_usual = ("accept", "content-type", "user-agent", "x-stainless", "authorization")
        others = (h for h in self._client.default_headers if not h.lower().startswith(is_usual))
        self._headers = {} if host == _OPENAI else dict.fromkeys(others, omitted)
        self._headers["Authorization"] = f"Bearer {self._key or 'none'}"

    def close(self) -> None:
        """Close its connections."""
        self._client.close()

    def answer(self, prompt: Prompt) -> Any:
        """Return a kept answer, or else ask for one."""
        request = _request(self._model.name, prompt)
        path = _kept_path(self._model.url, request)
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(path.read_bytes(), type=prompt.kind)
        content = self._content(request).strip().removeprefix("```json").strip("`")
        try:
            answer = msgspec.json.decode(content.encode(errors="replace"), type=prompt.kind)
        except msgspec.DecodeError as error:
            raise BadAnswer(
                f"its answer was not of the form asked for ({self._safe(error)})"
            ) from None
        with suppress(OSError):  # Then it is only asked again.
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.write_bytes(msgspec.json.encode(answer))
        return answer

    def _content(self, request: dict[str, Any]) -> str:
        with self._lock:
            if self._notice:
                print(f"dgtext: {printable(self._notice)}", file=sys.stderr, flush=True)
            self._notice = ""
        try:
            choice = self._completion(request).choices[0]
            content, is_cut = choice.message.content, choice.finish_reason == "length"
        except (AttributeError, TypeError, IndexError, json.JSONDecodeError):
            raise ServerFailure(
                f"{self._model.url} answered, but not as a chat server does."
            ) from None
        if is_cut or not isinstance(content, str):
            raise BadAnswer("its answer was cut off" if is_cut else "it refused to answer")
        return content

    def _completion(self, request: dict[str, Any]) -> Any:
        openai, url, settings = self._openai, self._model.url, self._settings
        try:
            create = self._client.chat.completions.create
            return create(**request, **settings, extra_headers=self._headers)
        except openai.APITimeoutError:
            seconds = self._model.timeout
            raise ServerFailure(f"{url} gave no answer within {seconds:g} seconds.") from None
        except openai.APIConnectionError:
            raise ServerFailure(f"{url} cannot be reached. Is its server running?") from None
        except openai.APIStatusError as error:
            if settings and error.param in settings:  # Models that reason take no temperature.
                self._settings = {}
                return self._completion(request)
            said = error.body.get("message") if isinstance(error.body, dict) else error.body
            problem = f"{url} answered with status {error.status_code}: {self._safe(said)!r}"
            if error.status_code in _OF_ONE_REQUEST:
                raise BadAnswer(problem) from None
            raise ServerFailure(f"{problem}.{_HINTS.get(error.status_code, '')}") from None

    def _safe(self, said: object) -> str:
        """A server may repeat the key, or its ends. No word that has a part of it is shown."""
        parts = {self._key[i : i + 4] for i in (0, max(len(self._key) - 4, 0))} - {""}
        words = str(said or "").split()
        return " ".join("[key]" if any(part in word for part in parts) else word for word in words)[
            :200
        ]


def _request(name: str, prompt: Prompt) -> dict[str, Any]:
    material = json.dumps(prompt.material, ensure_ascii=False).encode(errors="replace").decode()
    return {
        "model": name,
        "messages": [
            {"role": "system", "content": prompt.orders},
            {"role": "user", "content": material},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": _schema(prompt.kind)},
        },
    }


def _schema(kind: Any) -> dict[str, Any]:
    """Describe a type with nothing but plain keywords, since servers differ in all the others."""
    (top,), parts = msgspec.json.schema_components([kind], ref_template="{name}")

    def inlined(schema: dict[str, Any]) -> dict[str, Any]:
        schema = parts.get(schema.get("$ref", ""), schema)
        schema = {key: own for key, own in schema.items() if key not in ("title", "description")}
        if "properties" in schema:
            schema["properties"] = {
                name: inlined(own) for name, own in schema["properties"].items()
            }
        if "items" in schema:
            schema["items"] = inlined(schema["items"])
        return {"type": "string"} | schema  # A list of choices has no type of its own.

    return inlined(top)


def _kept_path(url: str, request: dict[str, Any]) -> Path:
    """An answer is kept under the checksum of its request, so no text is kept with it."""
    checksum = hashlib.sha256(json.dumps([url, request]).encode()).hexdigest()
    return platformdirs.user_cache_path("dgtext") / "answers" / f"{checksum}.json"
