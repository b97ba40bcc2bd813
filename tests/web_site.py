"""Someone else's web site, on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@contextmanager
def web_site(reply, host="127.0.0.1"):
    """Yields its address. `reply` takes the request, and gives a status, headers and bytes, or None to hang up."""
    with ThreadingHTTPServer((host, 0), _Request) as server:
        server.reply = reply
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self.query = dict(parse_qsl(urlsplit(self.path).query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if reply := self.server.reply(self):
            status, headers, body = reply
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
