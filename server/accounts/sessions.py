"""Django's sessions in the database, read by a prepared query. None is cached, so signing out holds at once."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from server.infra.prepared import Prepared

_sessions = Prepared(lambda key: Session.objects.filter(pk=key), str)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        if key.isalnum() and (found := _sessions.first(key)) and found.expire_date > timezone.now():
            return self.decode(found.session_data)
        self._session_key = None  # or a key that the visitor made up would be kept
        return {}
