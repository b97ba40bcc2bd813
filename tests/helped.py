"""The chapter “Adding” of `builders.write_folder`, with two hints and three worked steps on every question."""

_HELP = """
hints = ['Think of **sides**.', 'Not the left one.']

[[question.steps]]
text = 'Start from $2x + 3 = 11$.'

[[question.steps]]
kind = 'numeric'
text = 'What is $11 - 3$?'
answer = 8
hints = ['Count back.']
explanation = 'Three fewer.'

[[question.steps]]
text = 'What undoes doubling?'
choices = [{ text = 'Halving', correct = true }, { text = 'Squaring' }]
"""


def add_help(folder):
    path = folder / "questions" / "adding.toml"
    path.write_text(path.read_text().replace('explanation = "Because."\n', f'explanation = "Because."{_HELP}'))
    return folder
