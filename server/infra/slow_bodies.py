"""A slow phone may take minutes to send a request's body, and must hold nothing that others wait for meanwhile."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any
from wsgiref.types import InputStream


@dataclass(frozen=True)
class Body:
    """Stands in for `wsgi.input`, and does each read inside `letting_go`."""

    stream: InputStream
    letting_go: Callable[[], AbstractContextManager[None]]

    def read(self, *size: int) -> bytes:
        with self.letting_go():
            return self.stream.read(*size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
