"""QTI 1.2 and 2.1, as one XML file or a zipped package."""

from pathlib import Path

from notions.formats.banks.bank import QuestionBank


def read_qti(path: Path, language: str = "en") -> QuestionBank:
    raise NotImplementedError
