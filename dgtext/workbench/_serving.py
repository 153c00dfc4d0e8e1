"""The server, from its start until Ctrl-C."""

import secrets
import socket
import threading
from collections.abc import Callable

import uvicorn

from dgtext.workbench._guard import Guard
from dgtext.workbench._routes import application
from dgtext.workbench._workbench import Workbench

_LOOPBACK = "127.0.0.1"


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
