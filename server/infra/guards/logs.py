"""An exception's message often quotes the value at fault, which may be a token, a password or an answer."""

import logging
import traceback
from collections.abc import Iterator
from typing import Any

_CODES = ("sqlite_errorname", "sqlstate", "errno")


class WithoutValues(logging.Formatter):
    """Gives each exception's type, code and lines of source, and never its message."""

    def formatException(self, raised: Any) -> str:
        return "\nwhich came from:\n".join(map(_described, _chain(raised[1])))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _described(error: BaseException) -> str:
    codes = [f" ({name} {code})" for name in _CODES if (code := getattr(error, name, None))]
    return "".join([*traceback.format_tb(error.__traceback__), type(error).__qualname__, *codes])
