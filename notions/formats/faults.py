"""What is wrong with someone's files, gathered so that it can all be mended in one go."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from notions.errors import Refused

_MOST_LISTED = 10_000  # a file with more has one fault over and over, and is refused without reading on


class BadFile(Refused):
    def __init__(self, *faults: str) -> None:
        self.faults = faults
        more = ["…and more."] if len(faults) > _MOST_LISTED else []
        super().__init__("\n".join([*faults[:_MOST_LISTED], *more]))


@contextmanager
def known_as(path: str | Path, name: str | Path) -> Iterator[None]:
    """Faults in the block give the name that a person knows, in place of the path of a temporary copy."""
    try:
        yield
    except BadFile as error:
        BadFile.__init__(error, *(fault.replace(str(path), str(name)) for fault in error.faults))
        raise


class Faults:
    """Collects faults in a `with` block, and raises them together at its end."""

    def __init__(self) -> None:
        self._found: dict[str, None] = {}

    def add(self, place: str | Path, cause: str) -> None:
        self._found[f"{place}: {cause}"] = None
        if len(self._found) > _MOST_LISTED:
            raise BadFile(*self._found)

    @contextmanager
    def at(self, place: str | Path) -> Iterator[None]:
        """Notes a refusal inside the block, and goes on after it."""
        try:
            yield
        except BadFile as error:
            self._found |= dict.fromkeys(error.faults)
            if len(self._found) > _MOST_LISTED:
                raise BadFile(*self._found) from None
        except Refused as error:
            self.add(place, str(error))

    def __enter__(self) -> "Faults":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, BadFile):
            raise BadFile(*dict.fromkeys([*self._found, *error.faults])) from None
        if error is None and self._found:
            raise BadFile(*self._found)
