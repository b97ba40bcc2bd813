"""When to try again after another server has failed."""

from datetime import timedelta

from notions.errors import Refused

_FIRST = 30.0  # seconds
_LONGEST = 3600.0


class TryLater(Refused):
    """Another server has failed. `retry_after` is the seconds that it asked to be left alone for."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def wait_after(failures: int, asked: float = 0.0) -> timedelta:
    """Half a minute after the first failure in a row, then double, up to an hour. `asked` is a Retry-After."""
    doubled = _FIRST * 2 ** min(max(failures - 1, 0), 20)
    return timedelta(seconds=min(max(doubled, asked), _LONGEST))
