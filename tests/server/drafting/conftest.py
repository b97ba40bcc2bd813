import pytest

from server.infra.jobs import queue
from server.integrations.drafting import jobs
from server.integrations.drafting.models import LanguageModel
from tests.language_model import KEY, LESSON, running_model
from tests.server.studio.authoring import Author, Sheet


@pytest.fixture
def endpoint():
    with running_model() as running:
        yield running


class Drafter(Author):
    def __init__(self, course, endpoint):
        super().__init__(course)
        self.endpoint = endpoint

    def post(self, page, draft=None, **fields):
        address = self.at(page) + (f"?draft={draft}" if draft else "")
        return Sheet(self.client, self.client.post(address, fields, follow=True))

    def ask(self, *replies, **fields):
        """Returns the page as it is once the job has run."""
        self.endpoint.replies[:] = replies
        assert self.post("model-drafts", **{"chapter": "adding", "questions": 1} | fields).status == 200
        assert queue.run_next("outgoing")
        return self.open("model-drafts").text

    def review(self):
        response = self.client.get(self.at("model-drafts/review"))
        self.draft, proposal = response.context["draft"], response.context.get("proposal")
        self.seen = proposal.seen if proposal else ""
        return response.content.decode()

    def decide(self, action):
        """On the draft that was last reviewed."""
        return self.post("model-drafts/review", self.draft.pk, do=action, seen=self.seen).text


@pytest.fixture
def eve(sums, endpoint, monkeypatch):
    """An expert, in a school that has a model."""
    monkeypatch.setattr(jobs, "PAUSES", (0, 0))
    LanguageModel.objects.create(address=endpoint.address, name="tiny", key=KEY)
    sums.chapters.filter(key="adding").update(lessons=[LESSON])
    return Drafter(sums, endpoint)
