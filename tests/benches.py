"""A workbench in a process of its own, and a client that talks to it as its page does."""

import json
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

COMMAND = [sys.executable, "-m", "dgtext", "open", "--no-browser"]


class Bench:
    def __init__(self, folder, *arguments, pretrained=False):
        self.folder = folder
        arguments += () if pretrained else ("--no-pretrained",)
        self.process = subprocess.Popen(
            [*COMMAND, *arguments], cwd=folder, stdout=subprocess.PIPE, text=True
        )
        self.address = self.process.stdout.readline().split()[-1]
        _, self.host, self.root, *_ = urlsplit(self.address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def request(self, method, path, body=None, **headers):
        """Return the status and the content. A header of None is left out."""
        headers = {"Host": self.host, "Origin": f"http://{self.host}"} | headers
        connection = HTTPConnection(self.host, timeout=120)
        path = path if path.startswith("/") else self.root + path
        connection.request(
            method, path, body, {k.replace("_", "-"): v for k, v in headers.items() if v}
        )
        with connection.getresponse() as response:
            return response.status, response.read()

    def get(self, path):
        return json.loads(self.request("GET", path)[1])

    def post(self, path, **fields):
        return json.loads(self.request("POST", path, json.dumps(fields))[1])

    def upload(self, name, content):
        self.request("POST", f"upload?name={quote(name, safe='')}", content)
        return self.get("status")

    def finish(self):
        """Wait for the job, and return the status."""
        while (status := self.get("status"))["job"]:
            time.sleep(0.05)
        return status

    def sizes(self):
        return {
            theme["name"]: theme["figures"]["size"] for theme in self.get("coding")["themes"][:-1]
        }
