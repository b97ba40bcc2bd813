"""The web app's files. Each address holds a hash of its folder's content, so a browser keeps it for ever."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import cache

import brotli
from csp.decorators import csp
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe
from whitenoise.media_types import MediaTypes

from server.web.app.sources import ROOT, code_files

RUNTIME = ROOT / "mobile_app" / "web" / "runtime"
_TYPES = MediaTypes(extra_types={".wasm": "application/wasm", ".json": "application/json", ".zip": "application/zip"})
# A worker obeys the policy that came with its own script, so no page needs this one.
_WORKER_POLICY = {"default-src": ["'none'"], "script-src": ["'self'", "'wasm-unsafe-eval'"], "connect-src": ["'self'"]}


@dataclass(frozen=True)
class AppFiles:
    version: str
    runtime: str  # a URL prefix, with its last slash
    code: str  # another
    urls: dict[str, int]  # all that the app needs offline, each with its size on the wire
    is_installed: bool  # false if the install could not fetch the runtime


@dataclass(frozen=True)
class _Folder:
    files: dict[str, bytes]  # compressed with Brotli
    digest: str

    @property
    def prefix(self) -> str:
        return reverse("app:file", args=[self.digest, "-"]).removesuffix("-")


def app_files() -> AppFiles:
    runtime, code = _runtime(), _code()
    return AppFiles(
        version=_digest({runtime.digest: b"", code.digest: b""}),
        runtime=runtime.prefix,
        code=code.prefix,
        urls={folder.prefix + name: len(body) for folder in (runtime, code) for name, body in folder.files.items()},
        is_installed=bool(runtime.files),
    )


@require_safe
def app_file(request: HttpRequest, digest: str, name: str) -> HttpResponse:
    """The body is one piece, which Granian takes at once and sends with no thread waiting on a slow phone."""
    folder = next((folder for folder in (_runtime(), _code()) if folder.digest == digest), None)
    if not folder or name not in folder.files:
        raise Http404
    accepted = re.findall(r"\b(br|gzip)\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", request.headers.get("Accept-Encoding", ""))
    encoding = min(accepted, default="")
    body = _encoded(folder.files[name], encoding)
    response = HttpResponse(body, content_type=_TYPES.get_type(name))
    response["Content-Length"] = len(body)
    response["Cache-Control"] = "public, max-age=31536000, immutable"
    response["Vary"] = "Accept-Encoding"
    if encoding:
        response["Content-Encoding"] = encoding
    if name == "worker.js":
        csp(_WORKER_POLICY)(lambda _: response)(request)
    return response


@cache
def _encoded(compressed: bytes, encoding: str) -> bytes:
    if encoding == "br":
        return compressed
    plain: bytes = brotli.decompress(compressed)
    return gzip.compress(plain, compresslevel=6, mtime=0) if encoding else plain


@cache
def _runtime() -> _Folder:
    paths = sorted(RUNTIME.glob("*.br")) if (RUNTIME / "recipe.txt").exists() else []
    files = {path.stem: path.read_bytes() for path in paths}
    return _Folder(files, _digest(files))


@cache
def _code() -> _Folder:
    files = code_files()
    return _Folder({name: brotli.compress(body, quality=6) for name, body in files.items()}, _digest(files))


def _digest(files: dict[str, bytes]) -> str:
    parts = (hashlib.sha256(part).digest() for name, body in files.items() for part in (name.encode(), body))
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
