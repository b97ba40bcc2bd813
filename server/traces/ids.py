"""Ids are 32 hexadecimal digits, which the database holds in 16 bytes. Any other text is held as it is."""

import re
from typing import Any

from django.db import models

RECORD_ID = r"[0-9a-f]{32}"
is_id = re.compile(RECORD_ID).fullmatch

_SIZE = 16
_PADDING = b"\xff"  # no UTF-8 has it


def id_to_bytes(id: str) -> bytes:
    if is_id(id):
        return bytes.fromhex(id)
    text = id.encode(errors="surrogatepass")
    return text + _PADDING if len(text) == _SIZE else text


def id_from_bytes(stored: bytes) -> str:
    return stored.hex() if len(stored) == _SIZE else stored.removesuffix(_PADDING).decode(errors="surrogatepass")


class IdField(models.Field):
    """Text in Python, and bytes in the database. On SQLite a `UUIDField` would take 32."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else id_to_bytes(value)

    def from_db_value(self, value: bytes | None, *_: Any) -> str | None:
        return None if value is None else id_from_bytes(value)
