import pytest
from django.test import Client

from server.integrations.incoming.counting import count_all
from tests.other_tools import new_tool


class Tool:
    def __init__(self, name):
        self.headers = new_tool(name)

    def request(self, body, method="post", query="", **headers):
        send = getattr(Client(enforce_csrf_checks=True), method)
        return send(f"/xapi/statements{query}", body, content_type="application/json", headers=self.headers | headers)

    def send(self, *statements):
        """And has the worker count them."""
        response = self.request(list(statements))
        assert response.status_code == 200, response.text
        count_all()
        return response.json()


@pytest.fixture
def tool_named(sums):
    return Tool


@pytest.fixture
def tool(sums):
    return Tool("H5P")
