"""A chat server on loopback, whose answers a test gives."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    headers: dict
    body: dict

    @property
    def material(self):
        return json.loads(self.body["messages"][1]["content"])

    @property
    def ids(self):
        """The id of each theme, by its name."""
        lines = re.findall(r'^\{"id".*$', self.body["messages"][0]["content"], re.M)
        return {theme["name"]: theme["id"] for theme in map(json.loads, lines)}


def completion(content, finish_reason="stop"):
    """Return a status, some headers and a body."""
    content = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": content}
    return 200, {}, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def coded(request, opinions):
    """Answer with an opinion for each of some themes, by their names."""
    pairs = ({"id": request.ids[name], "opinion": own} for name, own in opinions.items() if own)
    return completion({"themes": [*pairs]})


class ChatServer(ThreadingHTTPServer):
    """``judge`` and ``word`` turn a request into an answer."""

    def __init__(self, judge, word=lambda request: completion({"wording": ""})):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.judge, self.word, self.requests = judge, word, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has timed out is gone."""

    @property
    def texts(self):
        return [one.material["text"] for one in self.requests if "text" in one.material]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request({name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        answer = self.server.word if "passages" in request.material else self.server.judge
        status, headers, content = answer(request)
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": len(content)}
        for header in (usual | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
