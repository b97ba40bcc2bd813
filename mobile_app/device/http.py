"""A transport on Python's own HTTP client, which can pin a school's certificate. It blocks, so it needs a thread."""

import ssl
import zlib
from collections.abc import Generator
from contextlib import closing
from gzip import GzipFile
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

import certifi

from mobile_app.device.transport import TIMEOUT, Head, Receive, Request, Unreachable, full_address
from notions.invitation import code_of
from notions.language import _

_CHUNK = 65_536
_OUT_OF_DATE = (9, 10)  # OpenSSL's "not yet valid" and "expired"


class _Secure(HTTPSConnection):
    """Every connection, even one reopened unasked, comes through `connect` before any of a request is sent."""

    def __init__(self, host: str, code: str, vouched: str) -> None:
        self._unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._unchecked.check_hostname, self._unchecked.verify_mode = False, ssl.CERT_NONE
        super().__init__(host, timeout=TIMEOUT, context=self._unchecked)
        self._code, self.vouched = code, vouched

    def connect(self) -> None:
        if self._code:
            stranger = _("The server at that address is not the one on your card. Ask your teacher.")
            self._connect_to(self._code, stranger)
            return
        try:
            self.vouched = self._shake_hands(ssl.create_default_context(cafile=certifi.where()))
        except ssl.SSLCertVerificationError as error:
            if not (self.vouched and error.verify_code in _OUT_OF_DATE):
                raise Unreachable(_distrust(error)) from error
            self._connect_to(self.vouched, _distrust(error))

    def _connect_to(self, code: str, refusal: str) -> None:
        """Trusts the one certificate that the code names, whatever the address and the date."""
        if self._shake_hands(self._unchecked) != code:
            raise Unreachable(refusal)

    def _shake_hands(self, context: ssl.SSLContext) -> str:
        """Returns the code of the server's certificate."""
        HTTPConnection.connect(self)
        self.sock = context.wrap_socket(self.sock, server_hostname=self.host)
        return code_of(self.sock.getpeercert(binary_form=True) or b"")


def _distrust(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code in _OUT_OF_DATE:
        return _("Your school's server cannot be checked. Make sure that this device's date is right.")
    return _("Cinq cannot tell that this is your school. Check the address, and type the school code from your card.")


class HttpTransport:
    """Holds one connection until it is closed. It follows no redirect, so a token goes nowhere else."""

    def __init__(self, address: str, code: str = "", vouched: str = "") -> None:
        parts = urlsplit(full_address(address, code))
        self._connection = (
            _Secure(parts.netloc, code, vouched)
            if parts.scheme == "https"
            else HTTPConnection(parts.netloc, timeout=TIMEOUT)
        )

    @property
    def vouched(self) -> str:
        return self._connection.vouched if isinstance(self._connection, _Secure) else ""

    def close(self) -> None:
        self._connection.close()

    async def fetch(self, request: Request, receive: Receive) -> Head:
        with closing(self._chunks(request)) as chunks:
            for head, chunk in chunks:
                receive(head, chunk)
        return head

    def _chunks(self, request: Request) -> Generator[tuple[Head, bytes], None, None]:
        """The first is empty, so that a reply without a body still gives its head."""
        # Parts are packed already, and are resumed by their own bytes.
        headers = request.headers | ({"Accept-Encoding": "gzip"} if request.method == "POST" else {})
        try:
            self._connection.request(request.method, request.path, request.body, headers)
            with self._connection.getresponse() as response:
                yield (head := Head(response.status, response.headers.get_content_type())), b""
                body = GzipFile(fileobj=response) if response.getheader("Content-Encoding") == "gzip" else response
                while chunk := body.read1(_CHUNK):
                    yield head, chunk
                if response.length:
                    raise HTTPException("The reply was cut short.")
        except BaseException as error:
            self._connection.close()  # or the next request would go down one that is half read, or was not trusted
            if isinstance(error, OSError | HTTPException | EOFError | zlib.error):
                raise Unreachable from error
            raise
