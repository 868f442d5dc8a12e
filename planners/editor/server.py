"""The editor's HTTP server. It listens on loopback, answers only its own page, and serves no file.

Checking Host keeps out a site whose name has been pointed at this machine, and checking Origin one
that posts here from the user's browser.
"""

import json
import socketserver
import sys
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from planners.clock import Progress
from planners.editor.desk import Desk
from planners.report.packing import Document, packed
from planners.report.page import asset, page
from worlds.errors import InputError
from worlds.io.source import MEGABYTE

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 1 * MEGABYTE
IDLE = 60.0  # s after which a silent connection is closed
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "connect-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Superseded(Exception):
    """A newer request is waiting, so nobody wants this walk any more."""


class Refused(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Server(socketserver.ThreadingTCPServer):
    """Port 0 takes any that is free. Call `serve_forever`."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would share a port that is in use.

    def __init__(self, desk: Desk, port: int = 0) -> None:
        self.desk, self._turn, self._latest = desk, threading.Lock(), object()
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"cannot use port {port}: {error.strerror}; give another") from None
        self.port = self.server_address[1]
        self.url = f"http://{LOOPBACK}:{self.port}/"
        ports = [f":{self.port}", *[""] * (self.port == 80)]
        self.hosts = {name + port for name in (LOOPBACK, "localhost") for port in ports}

    def in_turn(self, work: Callable[[Progress], Document], yielding: bool = False) -> Document:
        """Do one thing at a time. Work that is `yielding` ends as soon as other work waits."""
        self._latest = mine = object()

        def check(_: str) -> None:
            if yielding and self._latest is not mine:
                raise Superseded

        with self._turn:
            return work(check)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A page may leave at any time.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or a small answer would wait 40 ms
    timeout = IDLE

    def do_GET(self) -> None:
        self._answer(self._get)

    def do_POST(self) -> None:
        self._answer(self._post)

    def log_message(self, *_: Any) -> None:
        """The library does not print."""

    def _get(self, path: str) -> tuple[str, bytes]:
        if path == "/":
            header, panel = (asset("planners.editor", f"{n}.html") for n in ("header", "panel"))
            scripts = (asset("planners.editor", f"{n}.js") for n in ("forms", "pointer", "editor"))
            return "text/html; charset=utf-8", page("Edit a task", header, panel, scripts)
        if path == "/task":
            return _packed(self.server.in_turn(lambda _: self.server.desk.opened()))
        raise Refused(HTTPStatus.NOT_FOUND, "there is no such page")

    def _post(self, path: str) -> tuple[str, bytes]:
        desk = self.server.desk
        work = {"/routes": desk.routed, "/walk": desk.walked, "/save": desk.saved}.get(path)
        if work is None:
            raise Refused(HTTPStatus.NOT_FOUND, "there is no such action")
        request = self._json()
        return _packed(self.server.in_turn(lambda check: work(request, check), path == "/walk"))

    def _answer(self, respond: Callable[[str], tuple[str, bytes]]) -> None:
        try:
            self._check_sender()
            self._send(HTTPStatus.OK, *respond(self.path.partition("?")[0]))
        except Refused as refusal:
            self.close_connection = True  # Its body may be unread.
            self._say(refusal.status, str(refusal))
        except (InputError, Superseded) as error:
            # Not the protocol's fault, and a browser would log any other status as an error.
            self._send(HTTPStatus.OK, *_packed({"error": str(error) or "an edit ended the search"}))
        except (ConnectionError, TimeoutError):
            raise
        except Exception:
            self._say(HTTPStatus.INTERNAL_SERVER_ERROR, "the planner failed; see the terminal")
            raise

    def _check_sender(self) -> None:
        hosts = [host.lower() for host in self.headers.get_all("Host", [])]
        if len(hosts) != 1 or hosts[0] not in self.server.hosts:
            raise Refused(HTTPStatus.FORBIDDEN, f"the editor answers only at {self.server.url}")
        origins, own = self.headers.get_all("Origin", []), [f"http://{hosts[0]}"]
        foreign = self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        # A link from elsewhere may open the page, and nothing more.
        if (origins != own and (origins or self.command != "GET")) or (
            foreign and self.path != "/"
        ):
            raise Refused(HTTPStatus.FORBIDDEN, "the editor answers only its own page")

    def _json(self) -> Document:
        if self.headers.get_content_type() != "application/json":
            raise Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send application/json")
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdecimal()):
            raise Refused(HTTPStatus.LENGTH_REQUIRED, "send Content-Length")
        if float(length) > MAX_REQUEST_BYTES:
            raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "send at most 1 MB")
        try:
            request = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict):
            raise Refused(HTTPStatus.BAD_REQUEST, "send one JSON object")
        return request

    def _say(self, status: HTTPStatus, text: str) -> None:
        self._send(status, "text/plain; charset=utf-8", text.encode())

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in {**HEADERS, "Content-Type": kind, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _packed(document: Document) -> tuple[str, bytes]:
    return "application/octet-stream", packed(document)
