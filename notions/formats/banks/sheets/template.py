"""The workbook that an author starts from."""

from io import BytesIO

from xlsxwriter import Workbook

_WIDTHS = {
    "Id": 14,
    "Chapter": 18,
    "Kind": 11,
    "Question": 46,
    **{f"Choice {letter}": 20 for letter in "ABCDE"},
    "Answer": 16,
    "Tolerance": 11,
    "Explanation": 40,
    "Difficulty": 11,
    "Hint 1": 30,
    "Hint 2": 30,
}
_LISTS = {
    "Kind": ["single", "multiple", "truefalse", "numeric", "short", "matching"],
    "Difficulty": ["easy", "medium", "hard"],
}
_EXAMPLES = [
    ("single", "Which fraction equals $0.75$?", ["1/2", "3/4", "7/5"], "B", "", "$3 \\div 4 = 0.75$"),
    ("multiple", "Which numbers are prime?", ["2", "9", "11", "15"], "A, C", "", ""),
    ("truefalse", "Every square is a rectangle.", [], "true", "", "It has four right angles."),
    ("numeric", "Write $\\frac{2}{3}$ as a decimal.", [], "0.667", "0.005", ""),
    ("short", "What is the number above a fraction's bar called?", [], "numerator | the numerator", "", ""),
    ("matching", "Match each shape to its number of sides.", ["triangle -> 3", "hexagon -> 6"], "", "", ""),
]
_NOTES = {
    "Id": "Optional. With an id, a question keeps its statistics however you reword it.",
    "Chapter": "Optional. Left empty, it is the name of the sheet.",
    "Kind": "Optional when there are choices.",
    "Question": "One question a row. Put maths between $ signs. Replace the examples with your own.",
    "Answer": "The letter of each right choice: B, or A, C. With no choices, what to type; put | between alternatives.",
    "Hint 1": "Optional. Students get hints one at a time. For more, add Hint 3 and so on.",
    "Tolerance": "For a number: how far off an answer may be.",
}


def template() -> bytes:
    """An xlsx file with an example of each kind. Its cells are text, so that 3/4 does not turn into a date."""
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Questions")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.write_row(0, 0, _WIDTHS, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
        for column, (heading, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(column, column, width, text)
            rule = {"validate": "list", "source": _LISTS[heading]} if heading in _LISTS else {"validate": "any"}
            if heading in _LISTS or heading in _NOTES:
                sheet.data_validation(1, column, 10_000, column, rule | {"input_message": _NOTES.get(heading, "")})
        for row, (kind, question, choices, *rest) in enumerate(_EXAMPLES, 1):
            cells = ["", "Examples", kind, question, *choices, *[""] * (5 - len(choices)), *rest]
            sheet.write_row(row, 0, cells, text)
    return file.getvalue()
