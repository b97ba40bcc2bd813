"""schemathesis against the API's own schema, in this process. CINQ_FUZZ_EXAMPLES makes it run for longer."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, given, settings, strategies
from schemathesis.checks import not_a_server_error

from server.accounts.tokens import issue_token


@pytest.fixture
def schema(db):
    """As with Django's test client, a request must not close the connection that holds the test's transaction."""
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/openapi.json", WSGIHandler())
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_no_request_valid_or_not_makes_the_api_fail(schema, phone, mode):
    reached = set()

    @settings(max_examples=int(os.environ.get("CINQ_FUZZ_EXAMPLES", 10)), suppress_health_check=list(HealthCheck))
    @given(data=strategies.data())
    def fuzz(operation, data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        response = case.call(headers={"Authorization": f"Bearer {issue_token(phone.user)}"})
        case.validate_response(response, checks=[not_a_server_error])
        reached.add((operation.path, response.status_code))

    for found in schema.get_all_operations():
        if mode.is_positive or found.ok().body or found.ok().path_parameters:
            fuzz(found.ok())
    assert ("/api/sync", 200 if mode.is_positive else 422) in reached
