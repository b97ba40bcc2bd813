"""Bounds what a request's body can cost to parse, and what is said of a bad one."""

import json
import re
from collections import Counter
from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

# A value takes two bytes to send, and a hundred to hold. These are enough for a sync's 10,000 records.
MOST_VALUES = 200_000
MOST_CONTAINERS = 40_000
_MOST_FAULTS = 10
_LONGEST_NAME = 60
# A string, even an unfinished one, or what comes before a value.
_TOKEN = re.compile(r'"(?>[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


class BoundedParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        text = request.body.decode("utf-8-sig", "surrogatepass")
        # Counting characters is quick, and clears every usual body. Only the second count knows a string's commas.
        if _are_too_many(Counter({mark: text.count(mark) for mark in ",[{"})) and _are_too_many(_tokens(text)):
            detail = f"A body may hold {MOST_VALUES:,} values, and {MOST_CONTAINERS:,} lists and objects. Send less."
            raise HttpError(413, detail)
        return json.loads(text)


def _tokens(text: str) -> Counter[str]:
    """By their first character, until there are too many. JSON has at most a key and a string for each mark."""
    marks, tokens = Counter[str](), islice(_TOKEN.finditer(text), 3 * MOST_VALUES + 3)
    while not _are_too_many(marks) and (some := [text[found.start()] for found in islice(tokens, 10_000)]):
        marks.update(some)
    return marks


def _are_too_many(marks: Counter[str]) -> bool:
    containers = marks["["] + marks["{"]
    return containers > MOST_CONTAINERS or containers + marks[","] > MOST_VALUES


def bound_bodies(api: NinjaAPI) -> None:
    api.parser = BoundedParser()
    api.add_exception_handler(HttpError, _refused)
    api.add_exception_handler(ValidationError, _invalid)


def _refused(_request: HttpRequest, error: Any) -> HttpResponse:
    """Ninja wraps whatever a parser raises in a 400."""
    cause = error.__cause__ if isinstance(error.__cause__, HttpError) else error
    return JsonResponse({"detail": str(cause)}, status=cause.status_code)


def _invalid(_request: HttpRequest, error: Any) -> HttpResponse:
    """The first few faults. A place may name a key of the sender's, of any length."""
    faults = [
        fault | {"loc": [step[:_LONGEST_NAME] if isinstance(step, str) else step for step in fault["loc"]]}
        for fault in error.errors[:_MOST_FAULTS]
    ]
    return JsonResponse({"detail": faults}, status=422)
