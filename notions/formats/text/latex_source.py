"""Reading LaTeX source a command and an argument at a time."""

import re

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)


class FormulaError(ValueError):
    """Why a formula cannot be shown."""


class Source:
    def __init__(self, latex: str) -> None:
        self._latex, self._at = latex, 0

    def __bool__(self) -> bool:
        return self._at < len(self._latex)

    def take(self, pattern: str | re.Pattern[str]) -> str:
        """What comes next if it matches, and else nothing."""
        found = re.compile(pattern).match(self._latex, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def is_at(self, pattern: str) -> bool:
        return bool(re.compile(pattern).match(self._latex, self._at))

    def token(self) -> str:
        return self.take(_TOKEN)

    def argument(self, command: str) -> str:
        """Without its braces."""
        self.take(r"\s*")
        if (token := self.token()) in ("", "}"):
            raise FormulaError(f"{command} lacks a part; put each part in braces {{ }}")
        return self._until("}") if token == "{" else token

    def groups(self) -> str:
        """Every group in braces that comes next, as it was written."""
        start = self._at
        while self.take(r"\{"):
            self._until("}")
        return self._latex[start : self._at]

    def option(self) -> str:
        """What stands in square brackets next, if anything does."""
        return self._until("]") if self.take(r"\[") else ""

    def _until(self, closing: str) -> str:
        start, depth = self._at, 0
        while token := self.token():
            if token == closing and not depth:
                return self._latex[start : self._at - 1]
            depth += (token == "{") - (token == "}")
        raise FormulaError(f"a {closing} is missing")
