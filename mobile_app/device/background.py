"""How a client runs a device's slow work without holding up a screen: on threads, or on a browser's event loop."""

import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
Work = Coroutine[Any, Any, T]


class Alarm(Protocol):
    def ring(self) -> None: ...

    async def wait(self, seconds: float) -> None:
        """Returns early if it is rung, or was since the last wait."""


class Background(Protocol):
    def start(self, work: Work[None]) -> None: ...

    def alarm(self) -> Alarm: ...

    def turn(self) -> AbstractAsyncContextManager[object]:
        """One sync at a time, or tidying would delete another's download."""


def finish(work: Work[T]) -> T:
    """Runs work whose every wait blocks the thread, so that it needs no event loop."""
    try:
        work.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise RuntimeError("This work waits for an event loop.")


class _ThreadAlarm:
    def __init__(self) -> None:
        self._rung = threading.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self, seconds: float) -> None:
        self._rung.wait(seconds)
        self._rung.clear()


class Threads:
    def __init__(self) -> None:
        self._turn = threading.Lock()

    def start(self, work: Work[None]) -> None:
        threading.Thread(target=finish, args=(work,), daemon=True).start()

    def alarm(self) -> Alarm:
        return _ThreadAlarm()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        with self._turn:
            yield
