"""Logs what staff do on the pages, in the words that they were told, and keeps what is needed to undo it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from server.accounts import journal
from server.accounts.models import Role, User
from server.infra.row_changes import changes_between, rows_of

UNDO = "undo"  # a key of the session: the line that the next page offers to undo


@contextmanager
def undoable(request: HttpRequest, *watched: QuerySet[Any, Any]) -> Iterator[None]:
    """Whatever the block does to these rows can be undone from the log."""
    with transaction.atomic():
        before = rows_of(watched)
        yield
        vars(request)["changes"] = changes_between(before, rows_of(watched))


def log(request: HttpRequest, words: str) -> None:
    """For a step that ends in no message of success."""
    vars(request)["done"] = words


def logging_staff(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        by = request.user if request.method == "POST" and not request.path.startswith(("/api/", "/play/")) else None
        if not isinstance(by, User) or by.role == Role.STUDENT:
            return view(request)
        waiting, response = len(messages.get_messages(request)), view(request)
        if words := vars(request).get("done") or _said(request, waiting):
            place = request.resolver_match.kwargs if request.resolver_match else {}
            where = {name: place[name] for name in ("course", "school_class") if name in place}
            line = journal.note(by, words, changes=vars(request).get("changes") or None, **where)
            if line.changes:
                request.session[UNDO] = line.pk
        return response

    return middleware


def _said(request: HttpRequest, waiting: int) -> str:
    """The messages of success that the view added. They stay for the next page."""
    storage: Any = messages.get_messages(request)
    if storage.used or not storage.added_new:
        return ""
    said = [str(each) for each in list(storage)[waiting:] if each.level == messages.SUCCESS]
    storage.used = False
    return " ".join(said)
