"""One part of an OATutor problem as a question, with its hints and scaffolds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from notions.course.marking import Marking
from notions.course.question import Choice, Question, Step
from notions.course.typed.readings import as_read
from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.banks.checking import faults_of_text
from notions.formats.banks.from_text import from_text
from notions.formats.banks.oatutor.content import Answered, Credited, Hint, Part, Problem
from notions.formats.banks.pictures import Images
from notions.formats.banks.typed_keys import with_best_marking
from notions.formats.cross_references import with_order
from notions.formats.question_rules import faults_of

_FIGURE = re.compile(r"##([^#\s]{1,200})##")
_LINE_BREAK = re.compile(r"(\$\$.*?\$\$)|\\n", re.DOTALL)
_NUMBER = re.compile(r"-?(?:\d+|\d*\.\d+)")
_WORDS = re.compile(r"[^\W\d_]{3,}")
_LONG_WORD = re.compile(r"[a-zA-Z]{4,}|DNE")
_PRICE = re.compile(r"\$\d+(?:\.\d\d)?")
_MINUS_ABOVE = re.compile(r"\(−(\w+)\)/")
_TYPED = ("TextBox", "ShortAnswer")


class ProblemReader:
    def __init__(self, problem: Problem, images: Images, media: dict[str, bytes]) -> None:
        self._problem, self._images, self._media = problem, images, media
        self._values: dict[str, str] = {}

    def question(self, part: Part, hints: Sequence[Hint], *, stands_alone: bool) -> Question:
        self._values = _first_values(self._problem, part)
        opening = self._joined(self._problem.title, self._problem.body)
        own = self._joined(part.step_title, part.step_body)
        passage, text = ("", "\n\n".join(filter(None, [opening, own]))) if stands_alone or not own else (opening, own)
        asked = self._keyed(part, part.step_answer, text, f"{passage} {text}")
        if asked.kind == "expression" and "![" not in passage + text:
            _check_letters(asked.choices[0].text, passage + text)
        steps = list(self._steps(hints))
        leading = next((at for at, step in enumerate(steps) if step.asks), len(steps))
        return replace(
            asked, passage=passage, hints=tuple(s.text for s in steps[:leading]), steps=tuple(steps[leading:])
        )

    def _steps(self, hints: Sequence[Hint]) -> Iterator[Step]:
        for hint in hints:
            self._values |= _first_values(hint)
            if not (text := self._help(hint)):
                continue
            inner = list(self._steps(hint.sub_hints or ()))
            if not hint.hint_answer:
                yield from (Step(text), *inner)
                continue
            try:
                asked = with_order(self._keyed(hint, hint.hint_answer, text, text))
                if faults := faults_of(asked) or [f for each in asked.texts for f in faults_of_text(each, self._media)]:
                    raise Refused(faults[0])
            except Refused as error:
                remarks.note(f"A step shows its answer in place of asking for it: {error}")
                answer = self._markdown(hint.hint_answer[0])
                yield from (Step(text), *inner, *[Step(answer)] * (not faults_of_text(answer, self._media)))
            else:
                yield from (each for each in inner if each.asks)
                yield Step.asking(replace(asked, hints=tuple(each.text for each in inner if not each.asks)))

    def _help(self, hint: Hint) -> str:
        try:
            title, text = self._markdown(hint.title, may_wait=False), self._markdown(hint.text, may_wait=False)
            if title and text and re.fullmatch(r"[\w ,'’-]*\w", title):
                title = f"**{title}**"
            if faults := faults_of_text(text := "\n\n".join(filter(None, [title, text])), self._media):
                raise Refused(faults[0])
        except Refused as error:
            remarks.note(f"A hint is left out: {error}")
            return ""
        return text

    def _keyed(self, asked: Answered, answers: Sequence[str], text: str, all_words: str) -> Question:
        if not (keys := [key.strip() for key in map(self._filled, answers) if key.strip()]):
            raise Refused("it has no answer.")
        if asked.problem_type == "MultipleChoice":
            offered = list(dict.fromkeys(self._filled(each).strip() for each in asked.choices or ()))
            if keys[0] not in offered:
                raise Refused(f"its answer “{keys[0][:40]}” is not among its choices.")
            shown = {self._markdown(each): each for each in sorted(filter(None, offered), key=keys[0].__eq__)}
            choices = [
                Choice(each, shown[each] == keys[0]) for each in dict.fromkeys(map(self._markdown, offered)) if each
            ]
            return Question("", "", "single", text, tuple(choices))
        if asked.problem_type not in _TYPED:
            raise Refused(f"it is of the type “{asked.problem_type[:40]}”, which Cinq does not have.")
        return replace(_typed(keys, all_words, is_maths=asked.answer_type != "string"), text=text)

    def _joined(self, *texts: str | None) -> str:
        return "\n\n".join(dict.fromkeys(filter(None, map(self._markdown, texts))))

    def _markdown(self, text: str | None, *, may_wait: bool = True) -> str:
        """A line break is written as a backslash and an n, and $$…$$ is always within the line."""
        text = _LINE_BREAK.sub(lambda found: rf"\({found[1][2:-2]}\)" if found[1] else "\n", self._filled(text or ""))
        pieces = enumerate(_FIGURE.split(text))
        shown = (self._images.markdown(each, may_wait=may_wait) if at % 2 else from_text(each) for at, each in pieces)
        return "\n\n".join(filter(None, shown))

    def _filled(self, text: str) -> str:
        return re.sub(r"@\{(\w+)}", lambda name: self._values.get(name[1], name[0]), text)


def _check_letters(key: str, text: str) -> None:
    """A book's key sometimes has x where its question has m."""
    in_maths = set(re.findall("[a-z]", re.sub(r"\\[a-zA-Z]+", "", "".join(re.findall(r"\$[^$]+\$", text)))))
    in_key = set(re.findall("[a-z]", re.sub("[a-z]{3,}", "", key)))
    if in_maths and in_key and "=" not in key and not in_key & (in_maths | set(re.findall(r"\b[b-z]\b", text))):
        remarks.note(f"Its answer, {key[:40]}, has none of the question's letters. Check it.")


def _first_values(*entries: Credited) -> dict[str, str]:
    values = {name: each[0] for entry in entries for name, each in (entry.variabilization or {}).items() if each}
    if values:
        remarks.note("It is asked with the first values of its variables.")
    return values


def _typed(keys: list[str], words: str, *, is_maths: bool) -> Question:
    """A key that the book compares letter by letter is marked as maths too if it is, so that spaces do not count."""
    bare = [key.replace("$$", "").strip() for key in keys]
    if all(map(_NUMBER.fullmatch, bare)):
        return Question(
            "", "", "numeric", words, tuple(Choice(re.sub(r"^(-?)\.", r"\g<1>0.", key), True) for key in bare)
        )
    if all(map(_PRICE.fullmatch, bare)):
        return Question("", "", "numeric", words, tuple(Choice(k[1:], True) for k in bare), marking=Marking(unit="$"))
    as_text = Question("", "", "short", words, tuple(Choice(key, True) for key in bare))
    if not is_maths:
        remarks.note(f"The book compares “{bare[0][:40]}” letter by letter. Check how students would write it.")
        bare = [re.sub(r",(?=\S)", ", ", key) for key in bare]  # 615,195 is two numbers there
    has_words = any(_WORDS.search(re.sub(r"\\[a-zA-Z]+|sqrt", "", key)) for key in bare)
    if has_words and (not is_maths or all(_LONG_WORD.fullmatch(key.replace(" ", "")) for key in bare)):
        return as_text
    try:
        read = tuple(Choice(_MINUS_ABOVE.sub(r"−\1/", as_read(key, "en")), True) for key in bare)
    except Refused as error:
        if is_maths:
            raise Refused(f"its answer “{bare[0][:40]}” is not maths that can be marked. {error}") from None
        return as_text
    marked = with_best_marking(replace(as_text, choices=read))
    return marked if marked.kind == "expression" else replace(as_text, kind="expression", choices=read)
