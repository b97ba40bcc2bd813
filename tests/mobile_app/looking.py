"""Finds widgets that have no words to find them by."""


def widgets(finger, kind):
    """By the name of their class, since importing one would open a window."""
    return [each for each in finger.screen.walk(restrict=True) if type(each).__name__ == kind]


def main_action(finger):
    [button] = widgets(finger, "PrimaryButton")
    return button


def turn(finger, pager=0, *, forward=True):
    """Taps an arrow of the screen's first pager, or of another."""
    rows = [row for row in reversed(finger.screen.body.children) if _is_pager(row)]
    finger.tap(rows[pager].children[0 if forward else -1])


def _is_pager(row):
    return any(type(each).__name__ == "IconButton" for each in row.children)


def go(finger, place):
    finger.app.act(place)
    finger.settle()
