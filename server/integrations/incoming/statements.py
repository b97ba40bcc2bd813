"""Reads what Cinq needs of an xAPI 1.0.3 statement. The rest is neither checked nor kept."""

import hashlib
import html
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, NamedTuple
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError
from pydantic_core import from_json

from notions.errors import Refused
from notions.plain import fingerprint
from server.integrations.incoming.models import LONGEST_ADDRESS, LONGEST_TITLE

_ANSWERED, _VOIDED = (f"http://adlnet.gov/expapi/verbs/{verb}" for verb in ("answered", "voided"))
_ASSESSMENT = "http://adlnet.gov/expapi/activities/assessment"
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_Name = Annotated[str, Field(min_length=1)]
_Words = dict[str, str | None] | list[Any] | None  # by language; PHP writes an empty map as a list


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class _Account(_Part):
    homePage: _Name
    name: _Name


class _Agent(_Part):
    objectType: str = "Agent"
    name: str | None = None
    mbox: str | None = None
    mbox_sha1sum: str | None = None
    openid: str | None = None
    account: _Account | None = None


class _Verb(_Part):
    id: _Name


class _Definition(_Part):
    name: _Words = None
    description: _Words = None
    type: str | None = None
    interactionType: str | None = None


class _Object(_Part):
    objectType: str = "Activity"
    id: str = ""
    definition: _Definition = _Definition()


class _Score(_Part):
    scaled: float | None = None
    raw: float | None = None
    max: float | None = None


class _Result(_Part):
    success: StrictBool | None = None
    score: _Score = _Score()
    response: Any = None


class _Around(_Part):
    parent: list[_Object] | _Object = []
    grouping: list[_Object] | _Object = []


class _Context(_Part):
    registration: UUID | None = None
    contextActivities: _Around = _Around()


class _Statement(_Part):
    id: UUID | None = None
    actor: _Agent
    verb: _Verb
    object: _Object
    result: _Result = _Result()
    context: _Context = _Context()
    timestamp: datetime | None = None
    stored: datetime | None = None


class Person(NamedTuple):
    mark: UUID
    name: str
    login: str
    home: str = ""


class Question(NamedTuple):
    mark: UUID
    address: str
    title: str
    within: str


class Answer(NamedTuple):
    question: Question
    correct: bool


@dataclass(frozen=True)
class Said:
    id: UUID
    has_own_id: bool
    digest: str  # of what two statements with one id must agree on: a record store may rewrite titles and dates
    time: float | None
    person: Person | None  # None for a group
    answer: Answer | None
    voids: UUID | None


def parsed(text: bytes) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise Refused(f"It is not JSON: {error}.") from None


def read(plain: object, earlier: Counter[str] | None = None) -> Said:
    """Raises `Refused`. A statement with no id gets one from its content and date, so that a repeat is known.

    With no date either, it is a new one each time; in a file, which keeps `earlier`, each time that the file has it.
    """
    try:
        statement = _Statement.model_validate(plain)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_context=False, include_input=False)[0]
        raise Refused(f"{'.'.join(map(str, fault['loc'][:4]))[:100] or 'statement'}: {fault['msg']}") from None
    person, about, moment = _person(statement.actor), statement.object, statement.timestamp or statement.stored
    if about.objectType == "Activity" and not about.id:
        raise Refused("object.id: an activity must have one")
    meaning = person and person.mark, statement.verb.id, about.id, statement.context.registration
    digest = fingerprint([*map(str, meaning), statement.result.model_dump()], 32)
    time = moment.replace(tzinfo=moment.tzinfo or timezone.get_default_timezone()).timestamp() if moment else None
    id = statement.id or _id_for(digest, time, earlier)
    return Said(id, bool(statement.id), digest, time, person, person and _answer(statement), _voided(statement))


def account_mark(home: str, name: str) -> UUID:
    return _mark(f"account {home.rstrip('/')} {name}")


def _id_for(digest: str, time: float | None, earlier: Counter[str] | None) -> UUID:
    if time is not None:
        return _mark(f"statement {digest} at {time}")
    if earlier is None:
        return uuid4()
    earlier[digest] += 1
    return _mark(f"statement {digest} {earlier[digest]}")


def _person(agent: _Agent) -> Person | None:
    if agent.objectType == "Group":
        return None
    if sum(map(bool, (agent.mbox, agent.mbox_sha1sum, agent.openid, agent.account))) != 1:
        raise Refused("actor: must have exactly one of mbox, mbox_sha1sum, openid and account")
    name = _line(agent.name or "", LONGEST_TITLE)
    if account := agent.account:
        return Person(account_mark(account.homePage, account.name), name, _line(account.name), _line(account.homePage))
    if agent.openid:
        return Person(_mark(f"openid {agent.openid}"), name, _line(agent.openid))
    mbox = (agent.mbox or "").lower()
    hashed = (agent.mbox_sha1sum or hashlib.sha1(mbox.encode(), usedforsecurity=False).hexdigest()).lower()
    return Person(_mark(f"mbox {hashed}"), name, _line(mbox.removeprefix("mailto:") or hashed))


def _answer(statement: _Statement) -> Answer | None:
    """A whole quiz's score is none, since its questions come too. H5P calls such a whole “compound”."""
    about, correct = statement.object, _verdict(statement.result)
    is_question = about.objectType == "Activity" and about.definition.interactionType != "compound"
    if statement.verb.id != _ANSWERED or not is_question or correct is None:
        return None
    around = statement.context.contextActivities
    parents, groups = (each if isinstance(each, list) else [each] for each in (around.parent, around.grouping))
    wholes = [each for each in (*parents, *groups) if each.definition.type == _ASSESSMENT] or parents
    within = _title(wholes[0]) if wholes else ""
    return Answer(Question(_mark(f"activity {about.id}"), _line(about.id), _title(about), within), correct)


def _verdict(result: _Result) -> bool | None:
    """The tool's own word, or else whether it gave full marks."""
    score = result.score
    if result.success is not None:
        return result.success
    if score.scaled is not None:
        return score.scaled >= 1
    return score.raw >= score.max if score.raw is not None and score.max else None


def _voided(statement: _Statement) -> UUID | None:
    if statement.verb.id != _VOIDED:
        return None
    try:
        return UUID(statement.object.id if statement.object.objectType == "StatementRef" else "")
    except ValueError:
        raise Refused("object: a voiding statement must have a StatementRef, with a UUID") from None


def _title(activity: _Object) -> str:
    """H5P and Moodle send HTML."""
    maps = activity.definition.name, activity.definition.description
    words = next((text for each in maps if isinstance(each, dict) for text in each.values() if text), "")
    return _line(html.unescape(_TAG.sub(" ", words[:2000])), LONGEST_TITLE) or _line(activity.id, LONGEST_TITLE)


def _line(text: str, longest: int = LONGEST_ADDRESS) -> str:
    return " ".join(text.replace("\0", "").split())[:longest]


def _mark(text: str) -> UUID:
    return uuid5(NAMESPACE_URL, text)
