"""How a draft differs from what students have."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext, gettext_noop, pgettext

from notions.authoring.gaps import Finding, opening, some
from notions.course.content import Chapter, Course, Notion, Reading, Ruling, font_among
from notions.course.question import Question
from notions.plain import converter
from server.courses.banks.merging import differences
from server.releases import models
from server.releases.live_parts import frame_of, plain_part
from server.releases.preparing import ChapterSummary
from server.releases.snapshot import FrozenDraft

_MOST_QUESTIONS = 20  # listed for one chapter
_SETTINGS = {
    "practice_target": gettext_noop("Target in practice"),
    "test_target": gettext_noop("Target in tests"),
    "ability": gettext_noop("Ability estimate"),
    "look_ahead": gettext_noop("Grades to look ahead"),
}


@dataclass(frozen=True)
class ChapterChange:
    id: str
    title: str
    state: str  # New, Changed or Removed
    lines: list[Finding]


class Changes:
    """Which chapters differ is cheap to know. How they differ is worked out only for those that are asked about."""

    def __init__(self, draft: FrozenDraft, chapters: Mapping[str, ChapterSummary], row: models.Release | None) -> None:
        live, self._sealed = row.open() if row else None, row.open_sealed() if row else None
        self._draft, self._prepared, self._live = draft, chapters, live
        self._was = frame_of(live) if live else Course(title=draft.frame.title, language=draft.frame.language)
        self._old, self._new = ({c.id: c for c in frame.chapters} for frame in (self._was, draft.frame))
        self._titles = {notion.id: notion.title for notion in self._was.notions + draft.frame.notions}

    def __bool__(self) -> bool:
        return bool(self.chapters or self.course)

    @cached_property
    def chapters(self) -> list[str]:
        """The ids of the chapters that differ: the removed, then the changed, then the new."""
        kept = [id for id in self._new if id in self._old]
        changed = [id for id in kept if self._old[id] != self._new[id] or self._is_rewritten(id)]
        return [
            *(id for id in self._old if id not in self._new),
            *changed,
            *(i for i in self._new if i not in self._old),
        ]

    @cached_property
    def course(self) -> list[Finding]:
        """Changes to the settings, the notions, the images and the order."""
        was, now = self._was, self._draft.frame
        pairs = [(gettext("Title"), was.title, now.title), (gettext("Language"), was.language, now.language)]
        pairs += [(gettext("Licence"), was.licence, now.licence), (gettext("Credits"), was.credits, now.credits)]
        pairs += [
            (gettext(words), getattr(was.settings, name), getattr(now.settings, name))
            for name, words in _SETTINGS.items()
        ]
        lines = [Finding(words, "settings", detail=_from_to(old, new)) for words, old, new in pairs if old != new]
        lines += _notion_changes(was.notions, now.notions)
        if _is_reordered(list(self._old), list(self._new)):
            lines.append(Finding(gettext("Chapters"), "chapters", detail=gettext("in a new order")))
        return [*lines, *self._media_changes()]

    def of_chapter(self, id: str) -> ChapterChange:
        old, new = self._old.get(id), self._new.get(id)
        if not new:
            return ChapterChange(id, self._old[id].title, "Removed", [])
        if not old:
            count, reading = len(self._draft.versions.get(id, ())), self._draft.reading(id)
            lines = (
                [Finding(gettext("Questions"), "questions", id, gettext("%(count)s new") % {"count": f"{count:,}"})]
                if count
                else []
            )
            lines += [*self._tag_changes(Chapter(id, "", 0), new), *_reading_changes(id, Reading(), reading)]
            return ChapterChange(id, new.title, "New", lines)
        pairs = [
            (gettext("Title"), old.title, new.title),
            (gettext("Grade"), old.grade, new.grade),
            (gettext("Cycle"), old.cycle, new.cycle),
        ]
        lines = [Finding(words, "chapter", id, _from_to(was, now)) for words, was, now in pairs if was != now]
        lines += self._tag_changes(old, new)
        if self._live and self._is_rewritten(id):
            text = plain_part(self._live, self._live.contents.chapters[id])
            if self._sealed:
                text["questions"] += plain_part(self._sealed, self._sealed.contents.chapters[id])["questions"]
            lines += self._question_changes(id, {question["id"]: question for question in text["questions"]})
            lines += _reading_changes(id, converter.structure(text["reading"], Reading), self._draft.reading(id))
        return ChapterChange(id, new.title, "Changed", lines)

    def _is_rewritten(self, id: str) -> bool:
        written, sealed = self._prepared[id].written, self._prepared[id].sealed
        if (sealed.source if sealed else "") != (self._sealed.contents.sources.get(id, "") if self._sealed else ""):
            return True
        return not (written and self._live and written.source == self._live.contents.sources.get(id))

    def _tag_changes(self, old: Chapter, new: Chapter) -> Iterator[Finding]:
        kinds = (
            (gettext("Prerequisites"), old.prerequisites, new.prerequisites),
            (gettext("Expected notions"), old.expected, new.expected),
        )
        for words, was, now in kinds:
            if was != now:
                added = [_quoted(self._titles.get(notion, notion)) for notion in now if notion not in was]
                removed = [_quoted(self._titles.get(notion, notion)) for notion in was if notion not in now]
                yield Finding(
                    words, "chapter", new.id, _listed(added=added, removed=removed) or gettext("in a new order")
                )
        if old.rulings != new.rulings:
            made = [each for each in new.rulings if each not in old.rulings]
            ruled = {(each.strategy, each.chapter) for each in new.rulings}
            detail = _listed(
                pinned=[self._named(each) for each in made if each.pinned],
                forbade=[self._named(each) for each in made if not each.pinned],
                lifted=[self._named(each) for each in old.rulings if (each.strategy, each.chapter) not in ruled],
            )
            yield Finding(gettext("Pins and bans"), "chapter", new.id, detail or gettext("in a new order"))

    def _named(self, ruling: Ruling) -> str:
        chapter = self._new.get(ruling.chapter) or self._old[ruling.chapter]
        return gettext("“%(chapter)s” in %(strategy)s") % {"chapter": chapter.title, "strategy": ruling.strategy}

    def _question_changes(self, chapter: str, old: dict[str, Any]) -> list[Finding]:
        new = {question["id"]: question for question in map(json.loads, self._draft.bodies(chapter))}
        differing = [id for id in old | new if old.get(id) != new.get(id)]
        listed = differing[:_MOST_QUESTIONS]
        homes = dict(self._draft.course.questions.filter(key__in=listed).values_list("key", "chapter"))
        lines = []
        for id in listed:
            was, now = (converter.structure(plain[id], Question) if id in plain else None for plain in (old, new))
            if now:
                lines.append(
                    Finding(gettext("Question %(id)s") % {"id": id}, "question", id, _question_change(was, now))
                )
            elif id in homes:
                lines.append(
                    Finding(
                        gettext("Question %(id)s") % {"id": id},
                        "question",
                        id,
                        gettext("moved to %(chapter)s") % {"chapter": homes[id]},
                    )
                )
            elif was:
                words = gettext("retired, and its answers are kept: %(opening)s") % {"opening": opening(was)}
                lines.append(Finding(gettext("Question %(id)s") % {"id": id}, "questions", chapter, words))
        if more := len(differing) - len(listed):
            lines.append(
                Finding(
                    gettext("Other questions"),
                    "questions",
                    chapter,
                    gettext("%(count)s more added, changed or retired") % {"count": f"{more:,}"},
                )
            )
        if _is_reordered(list(old), sorted(new, key=lambda id: old.get(id, {}).get("sealed", False))):
            lines.append(Finding(gettext("Questions"), "questions", chapter, gettext("in a new order")))
        return lines

    def _media_changes(self) -> Iterator[Finding]:
        contents = self._live.contents if self._live else None
        releases = filter(None, [self._live, self._sealed])
        old = {name: part.digest for release in releases for name, part in release.contents.media.items()}
        new = dict(self._draft.course.media)
        font = font_among(new)
        if (new.pop(font) if font else None) != (contents.font.digest if contents and contents.font else None):
            yield Finding(
                gettext("Font"),
                "settings",
                detail=gettext("now %(font)s") % {"font": font} if font else gettext("now none"),
            )
        if words := _listed(
            added=[name for name in new if name not in old],
            replaced=[name for name in new if old.get(name, new[name]) != new[name]],
            removed=[name for name in old if name not in new],
        ):
            yield Finding(gettext("Images"), "settings", detail=words)


def _notion_changes(was: Sequence[Notion], now: Sequence[Notion]) -> Iterator[Finding]:
    old, new = ({notion.id: notion for notion in notions} for notions in (was, now))
    pairs = [(old[id], notion) for id, notion in new.items() if id in old and old[id] != notion]
    words = _listed(
        added=[_quoted(notion.title) for id, notion in new.items() if id not in old],
        renamed=[
            gettext("“%(old)s” to “%(new)s”") % {"old": a.title, "new": b.title} for a, b in pairs if a.title != b.title
        ],
        regrouped=[_quoted(b.title) for a, b in pairs if (a.unit, a.area) != (b.unit, b.area)],
        removed=[_quoted(notion.title) for id, notion in old.items() if id not in new],
    )
    if words or _is_reordered(list(old), list(new)):
        yield Finding(gettext("Notions"), "notions", detail=words or gettext("in a new order"))


def _question_change(was: Question | None, now: Question) -> str:
    if not was:
        return gettext("added: %(opening)s") % {"opening": opening(now)}
    if was.sealed != now.sealed:
        if now.sealed:
            return gettext("sealed, but phones have had its key: %(opening)s") % {"opening": opening(now)}
        return gettext("unsealed, so every phone will get its key: %(opening)s") % {"opening": opening(now)}
    if was.item != now.item:
        return gettext("new key or choices, so its statistics start again: %(opening)s") % {"opening": opening(now)}
    return gettext("new %(parts)s: %(opening)s") % {"parts": ", ".join(differences(was, now)), "opening": opening(now)}


def _reading_changes(chapter: str, was: Reading, now: Reading) -> Iterator[Finding]:
    if was.lessons != now.lessons:
        counts = len(was.lessons), len(now.lessons)
        yield Finding(
            gettext("Lessons"),
            "lessons",
            chapter,
            pgettext("lessons", "edited") if counts[0] == counts[1] else _from_to(*counts),
        )
    if was.essential != now.essential:
        words = (
            pgettext("Essential", "edited")
            if was.essential and now.essential
            else pgettext("Essential", "added")
            if now.essential
            else pgettext("Essential", "removed")
        )
        yield Finding(gettext("The Essential"), "lessons", chapter, words)


def _from_to(old: object, new: object) -> str:
    was, now = (
        pgettext("value", "none") if value in (None, "") else _quoted(value) if isinstance(value, str) else value
        for value in (old, new)
    )
    return gettext("from %(old)s to %(new)s") % {"old": was, "new": now}


def _quoted(text: str) -> str:
    return gettext("“%(text)s”") % {"text": text}


def _listed(**groups: list[str]) -> str:
    said = {
        "added": gettext("added %(names)s"),
        "removed": gettext("removed %(names)s"),
        "replaced": gettext("replaced %(names)s"),
        "renamed": gettext("renamed %(names)s"),
        "regrouped": gettext("regrouped %(names)s"),
        "pinned": gettext("pinned %(names)s"),
        "forbade": gettext("forbade %(names)s"),
        "lifted": gettext("lifted %(names)s"),
    }
    return "; ".join(said[verb] % {"names": some(names)} for verb, names in groups.items() if names)


def _is_reordered(old: list[str], new: list[str]) -> bool:
    both = set(old) & set(new)
    return [id for id in old if id in both] != [id for id in new if id in both]
