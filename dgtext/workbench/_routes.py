"""The workbench's addresses, and the call that each makes."""

import json
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route

from dgtext._core import _limits
from dgtext.reports._page import as_json, page_asset, page_script, page_style
from dgtext.workbench._job import USERS_ERRORS
from dgtext.workbench._requests import (
    Asked,
    Choices,
    FileOptions,
    ModelChoice,
    SheetOptions,
    read_request,
)
from dgtext.workbench._upload import safe_name
from dgtext.workbench._workbench import Workbench

_SCRIPTS = (
    *("server", "forms", "coder", "opinions", "queue", "start", "columns", "frames"),
    *("themes", "key-points", "llm"),
    *("review", "check", "period", "send", "bench"),
)
_POLICY = (
    "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; "
    "script-src 'sha256-{}'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_Endpoint = Callable[[Request], Awaitable[Response]]


class _TooLarge(ValueError):
    pass


def application(workbench: Workbench, token: str) -> Starlette:
    """Return the application. All of its addresses begin with the token."""
    reading: dict[str, Callable[[Asked], Any]] = {
        "status": lambda _: workbench.status(),
        "texts": lambda _: workbench.project.view.texts(),
        "coding": lambda _: workbench.project.view.coding(),
        "review": lambda asked: {
            "items": workbench.project.view.to_review(asked.theme, asked.more)
        },
        "sample": lambda _: {"items": workbench.project.view.to_check()},
        "download": lambda asked: _download(workbench, asked.kind),
    }
    changing: dict[str, Callable[[Asked], Any]] = {
        "cancel": lambda asked: workbench.cancel(only_the_job=asked.kind == "job"),
        "preview": lambda asked: workbench.preview(asked.lines),
        "open": lambda asked: workbench.open(asked.id),
        "close": lambda _: workbench.close(),
        "edit": lambda asked: workbench.edit(asked.edits),
        "undo": lambda asked: workbench.project.undo(asked.edit),
        "redo": lambda asked: workbench.project.redo(asked.edit),
    }
    posted = {
        **{name: _calling(call, Asked) for name, call in changing.items()},
        "read": _calling(workbench.read_again, FileOptions),
        "start": _calling(workbench.start, Choices),
        "llm": _calling(workbench.ask_model, ModelChoice),
        "upload": _uploading(workbench.scratch, lambda path, _: workbench.receive(path)),
        "sheet": _uploading(workbench.scratch, workbench.take_sheet),
    }
    routes = [Route(f"/{name}", _calling(call, Asked)) for name, call in reading.items()]
    routes += [Route(f"/{name}", endpoint, methods=["POST"]) for name, endpoint in posted.items()]
    routes.append(Route("/", _page()))

    def refuse(request: Request, error: Exception) -> Response:
        status = 413 if isinstance(error, _TooLarge) else 400
        return _as_response({"error": workbench.message(error)}, status)

    handlers = dict.fromkeys((*USERS_ERRORS, RecursionError, ClientDisconnect), refuse)
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)


def _page() -> _Endpoint:
    def asset(name: str) -> str:
        return (files("dgtext.workbench") / "page" / name).read_text("utf-8")

    script, digest = page_script(asset(f"{name}.js") for name in _SCRIPTS)
    html = Template(asset("bench.html")).substitute(
        style=page_style() + asset("bench.css"),
        report=page_asset("report.html"),
        script=script,
        limit=_limits.UPLOAD_BYTES,
    )

    async def page(request: Request) -> Response:
        return HTMLResponse(html, headers={"content-security-policy": _POLICY.format(digest)})

    return page


def _calling(call: Callable[[Any], Any], kind: type) -> _Endpoint:
    """The fields of a GET are in its address, and those of a POST in its body."""

    async def endpoint(request: Request) -> Response:
        given = dict(request.query_params)
        if request.method == "POST":
            parts = [part async for part in _body(request, _limits.REQUEST_BYTES)]
            given = json.loads(b"".join(parts) or "{}")
        return await run_in_threadpool(lambda: _as_response(call(read_request(given, kind))))

    return endpoint


def _uploading(scratch: Path, receive: Callable[[Path, SheetOptions], None]) -> _Endpoint:
    async def upload(request: Request) -> Response:
        options = read_request(dict(request.query_params), SheetOptions)
        folder = tempfile.mkdtemp(dir=scratch)
        path = Path(folder, safe_name(request.query_params.get("name", "")))
        try:
            with path.open("wb") as file:
                async for part in _body(request, _limits.UPLOAD_BYTES):
                    file.write(part)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        await run_in_threadpool(receive, path, options)
        return _as_response(None)

    return upload


async def _body(request: Request, limit: int) -> AsyncIterator[bytes]:
    """Yield a request's body. One that says that it is too large is not read at all."""
    refusal, size = _TooLarge(f"That is too large: the limit is {limit:,} bytes."), 0
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    async for part in request.stream():
        if (size := size + len(part)) > limit:
            raise refusal
        yield part


def _as_response(result: Any, status: int = 200) -> Response:
    if isinstance(result, Response):
        return result
    return Response(as_json(result or {}), status, media_type="application/json")


def _download(workbench: Workbench, kind: str) -> Response:
    ending, content = workbench.project.view.download(kind)
    name = workbench.project.path.stem + ending
    saving = f"attachment; filename*=utf-8''{quote(name, safe='', errors='replace')}"
    return Response(
        content, headers={"content-disposition": saving}, media_type="application/octet-stream"
    )
