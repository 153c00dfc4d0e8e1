"""The server, from its start until Ctrl-C. It answers only its own page, at its printed address."""

import secrets
import socket
import threading
from collections.abc import Callable

import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dgtext.workbench._routes import application
from dgtext.workbench._workbench import Workbench

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
}


def serve(workbench: Workbench, port: int, announce: Callable[[str], None]) -> None:
    """Listen on this machine alone. ``announce`` gets the address, once it can be opened."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise OSError(f"Cannot listen on port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    app = Guard(application(workbench, token), token, port)
    config = uvicorn.Config(app, ws="none", lifespan="off", log_level="error", proxy_headers=False)
    # In a thread of its own, uvicorn leaves the signals to the command.
    thread = threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True)
    thread.start()
    announce(f"http://{_LOOPBACK}:{port}/{token}/")
    while thread.is_alive():
        thread.join(0.5)


class Guard:
    """Refuses a request that lacks the token, or that another site has caused."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request."""

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope)
        app = PlainTextResponse(refusal, 403, {"connection": "close"}) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host, origin = headers.get("host"), headers.get("origin")
        if host not in self._hosts:
            return "The workbench answers only at the address that dgtext open has printed."
        if origin != f"http://{host}" and (origin or scope["method"] not in ("GET", "HEAD")):
            return "The workbench answers only its own page."
        given = scope["path"].lstrip("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(errors="replace"), self._token):
            return "Open the whole address that dgtext open has printed. It is new at each start."
        return ""
