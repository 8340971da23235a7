"""The HTTP server on the sandbox's one port. It knows nothing of AWS."""

import re
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from sandbox.environment import HOST
from sandbox.wire import Request, Response

# These describe one connection, so they are not passed from one to the next.
HOP_BY_HOP = frozenset({"connection", "keep-alive", "transfer-encoding", "expect"})


class Server(ThreadingTCPServer):
    """Listens from the start, so that its address can be handed out before there is anything to serve."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN
    answer: Callable[[Request], Response]

    def __init__(self) -> None:
        super().__init__((HOST, 0), Connection)
        self.endpoint = f"http://{HOST}:{self.server_address[1]}"

    @contextmanager
    def serving(self, answer: Callable[[Request], Response]) -> Iterator[None]:
        self.answer = answer
        threading.Thread(target=self.serve_forever, args=(0.05,), name="sandbox", daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()

    def handle_error(self, request: socket.socket | tuple[bytes, socket.socket], client_address: object) -> None:
        # A client that timed out or was killed is routine here.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def exchange(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items() if name.lower() not in HOP_BY_HOP}
        # A client that takes the sandbox for its proxy sends the whole URL.
        target = re.sub(r"^http://[^/]*", "", self.path)
        response = self.server.answer(Request(self.command, target, headers, self.read_body()))

        # A length that is given stands: an answer to HEAD has one, and so may a body that a fault cuts short.
        reply = {"content-length": str(len(response.body))}
        reply |= {name.lower(): value for name, value in response.headers.items() if name.lower() not in HOP_BY_HOP}
        self.send_response_only(response.status)
        for name, value in reply.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)
            self.close_connection |= int(reply["content-length"]) != len(response.body)

    do_DELETE = do_GET = do_HEAD = do_PATCH = do_POST = do_PUT = exchange  # noqa: N815

    def read_body(self) -> bytes:
        if "chunked" not in self.headers.get("transfer-encoding", ""):
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        chunks = []
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        while self.rfile.readline().strip():  # Trailers.
            pass
        return b"".join(chunks)
