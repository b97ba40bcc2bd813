"""A file's doubts in a preview's form. `pages/doubts.html` draws them."""

from collections.abc import Iterable

from django.http import QueryDict

from notions.formats.doubts import Doubt

_FIELD = "read:"


def answers_sent(form: QueryDict) -> dict[str, str]:
    return {
        name.removeprefix(_FIELD): str(answer)
        for name, answer in form.dict().items()
        if name.startswith(_FIELD) and answer
    }


def changed_answers(doubts: Iterable[Doubt], form: QueryDict) -> dict[str, str]:
    """Those that differ from what the preview took. If there are any, it is made again before anything is saved."""
    sent = answers_sent(form)
    return {each.name: answer for each in doubts if (answer := sent.get(each.name, each.taken)) != each.taken}
