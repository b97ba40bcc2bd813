"""A server process's threads share a few PostgreSQL connections.

With one each, two servers of four processes would want 128, and PostgreSQL allows 100 unless told otherwise.
"""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection

_POOL = {
    "min_size": 1,
    "max_size": 6,
    "timeout": 5,  # seconds that a request waits for a connection
    "reconnect_timeout": 3,  # or the pool's tries would grow minutes apart while the database is down
}


def with_pooled_connections(inner: WSGIApplication) -> WSGIApplication:
    """Commands and workers have no pool: each keeps one connection, which holds its locks."""
    if connection.vendor != "postgresql":
        return inner
    connection.settings_dict["CONN_MAX_AGE"] = 0  # every thread's connection reads this one dictionary
    connection.settings_dict["OPTIONS"]["pool"] = _POOL

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            return inner(environ, start_response)
        finally:
            connection.close()

    return application
