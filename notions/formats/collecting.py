"""Reading a bank makes many objects that all stay. Looking them over for garbage takes up to a quarter of the time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 100_000  # new objects between two looks


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Of several at once, nested or in threads, the first to begin puts the usual pace back."""
    usual = gc.get_threshold()
    if usual[0] == _RARELY:
        yield
        return
    gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
