"""When to try again after another server has failed."""

from datetime import timedelta

_FIRST = 30.0  # seconds
_LONGEST = 3600.0


def wait_after(failures: int, asked: float = 0.0) -> timedelta:
    """Half a minute after the first failure in a row, then double, up to an hour. `asked` is a Retry-After."""
    doubled = _FIRST * 2 ** min(max(failures - 1, 0), 20)
    return timedelta(seconds=min(max(doubled, asked), _LONGEST))
