"""Questions from the teacher's own sentences: a word in bold, or a year, is left out for the student to give."""

import re
from collections.abc import Iterator

from notions.course.question import Choice, Question
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.checking import BLANK, add_question, skipping
from notions.formats.doubts import chosen
from notions.plain import fingerprint, folded

QUESTIONS, FROM_KEY_WORDS = "questions", "key-words"
_KEY_WORD = re.compile(
    r"\*\*(?P<bold>[^\W_][^*$`\\\[\n:]{0,38}?)[:.,]?\*\*|(?<![\w.,/*-])(?P<year>1\d{3}|20\d\d)(?![\w/*%-]|[.,]\d)"
)
_UNASKED = re.compile(r"(?sm)^```.*?^```|^(?:#|\||!\[|\$\$)[^\n]*")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)*]{2}[.!?])\s+(?=[^a-z\d])|\n\s*\n|\n\s*(?:[-*+>]|\d+\.) ")
_LABELS = re.compile(
    r"(note|example|exemple|remarque|important|warning|tip|step|exercise|exercice|not|never|always)s?( \d+)?"
)
_FEWEST_WORDS, _LONGEST_SENTENCE = 3, 300


def add_gaps(bank: QuestionBank) -> None:
    asked = [(chapter.title, each) for chapter in bank.chapters for lesson in chapter.lessons for each in _gaps(lesson)]
    readings = {
        "none": "None: I will write or import them",
        FROM_KEY_WORDS: f"Ask for its bold words and years ({len(asked):,})",
    }
    if asked and chosen(QUESTIONS, "Questions from these notes", readings, "none") == FROM_KEY_WORDS:
        for title, (text, key) in dict.fromkeys(asked):
            with skipping(bank, title):
                add_question(
                    bank, title, Question(f"gap-{fingerprint(text, 8)}", title, "short", text, (Choice(key, True),))
                )


def _gaps(lesson: str) -> Iterator[tuple[str, str]]:
    for sentence in _SENTENCE_END.split(f"\n{_UNASKED.sub('', lesson)}"):
        sentence = re.sub(r"^(?:[-*+>]|\d+\.) ", "", " ".join(sentence.split()))
        for found in _KEY_WORD.finditer(sentence if len(sentence) <= _LONGEST_SENTENCE else ""):
            key, before, after = (
                (found["bold"] or found["year"]).strip(),
                sentence[: found.start()],
                sentence[found.end() :],
            )
            rest = f"{before} {after}"
            gives_it_away = folded(key) in folded(rest) or before.count("$") % 2 or before.count("**") % 2
            if len(rest.split()) >= _FEWEST_WORDS and not gives_it_away and not _LABELS.fullmatch(folded(key)):
                mark = found[0].rstrip("*")[-1]
                yield f"{before}{BLANK}{mark * (mark in ':.,')}{after}".replace("**", ""), key
