"""The keys under a typed answer. They follow from what the student can see, never from the key."""

import re

from mobile_app.screens.blocks import ERASE, LETTERS, MORE, TIMES_TEN
from notions.course.numbers import decimal_mark
from notions.course.question import Question


def number_keys(question: Question, language: str) -> tuple[str, ...]:
    """The space is for mixed numbers, such as 1 1/2."""
    last = f"²³{LETTERS}" if question.marking.unit else ""
    return "12345", "67890", f"−{decimal_mark(language)}/ {ERASE}", f"{TIMES_TEN}%{last}"


def maths_keys(question: Question, language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those that always show, and those that `MORE` brings up."""
    maths = " ".join(re.findall(r"\$[^$]+\$", question.text)) or re.sub(r"[^\W\d_]{2,}|\b[aAI] ", " ", question.text)
    first, second, third, *_ = dict.fromkeys(re.findall("[a-zA-Zθ]", re.sub(r"\\[a-zA-Z]+", " ", maths) + "xyz"))
    mark = decimal_mark(language)
    usual = "789()", "456×/", "123+−", f"0{mark}²^√", f"{first}{second}={MORE}{ERASE}"
    return usual, ("<>≤≥±", f"π|{';' if mark == ',' else ','}∞∪", f"[] {third}{LETTERS}")
