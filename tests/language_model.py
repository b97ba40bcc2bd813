"""An OpenAI-compatible endpoint on loopback, which says what a test tells it to."""

import json
from contextlib import contextmanager

from tests.web_site import web_site

KEY = "sk-never-to-be-shown"
LESSON = """# Sharing

To find a **fraction** of an amount, divide by the bottom and multiply by the top.

So $\\frac{3}{4}$ of 20 is 15. It’s less than the amount."""


def question(**changes):
    return {
        "quotation": "divide by the bottom and multiply by the top",
        "question": "What is $\\frac{2}{3}$ of 18 marbles?",
        "calculation": "18 / 3 * 2",
        "answer": "12",
        "wrong": [
            {"answer": "27", "misconception": "That divides by the top."},
            {"answer": "6", "misconception": "That is only one third."},
        ],
        "explanation": "A third is 18 ÷ 3 = 6, and $6 \\times 2 = 12$.",
        "hints": ["Find one third first."],
        "notion": "sums",
    } | changes


def saying(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {}, json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode()


class Endpoint:
    """Each of `replies` is what the model says, a whole HTTP reply, or a function that gives one of those."""

    def __init__(self):
        self.address, self.replies, self.requests = "", [], []

    def reply(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else "OK"
        reply = reply() if callable(reply) else reply
        return reply if reply is None or isinstance(reply, tuple) else saying(reply)


@contextmanager
def running_model():
    with web_site((endpoint := Endpoint()).reply) as address:
        endpoint.address = f"{address}/v1/"
        yield endpoint
