"""For a process of its own that reads someone's file with a library that cannot be stopped, or that may abort."""

from contextlib import suppress

_MOST_MEMORY = 2 << 30


def limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
