"""What the students really answered, kept apart from the phones and the server."""

from collections import Counter
from typing import NamedTuple


class Given(NamedTuple):
    student: str
    sitting: str
    position: int
    question: str
    choice: str
    correct: bool


class Ledger:
    def __init__(self):
        self.shown = {}  # by id: the answers whose feedback was shown
        self.shown_in_browsers = []  # whose pages show no id
        self.interrupted = []  # being given as the phone was killed: they may be stored or not
        self.overwritten_unsent = set()  # ids whose only copy was in an outbox that a backup replaced
        self.overwritten_twice = set()  # ids that a restored phone and a restored server each lost
        self._lost_by_phone, self._lost_by_server = set(), set()

    def phone_restored(self, lost, elsewhere):
        """`lost` has the status of each record that the backup lacks. One marked as sent, but never sent, is a loss."""
        self._lost_by_phone |= lost.keys()
        for id in (lost.keys() & self.shown.keys()) - elsewhere:
            if id in self._lost_by_server:
                self.overwritten_twice.add(id)
            elif lost[id] == "new":
                self.overwritten_unsent.add(id)

    def server_restored(self, lost, on_phones):
        self._lost_by_server |= lost
        self.overwritten_twice |= (lost & self._lost_by_phone & self.shown.keys()) - on_phones

    def account(self, rows):
        """Checks the server's answers, each with its student's name, and says where every answer went."""
        stored, unshown = set(), []
        for plain, student in rows:
            id = plain["id"]
            assert id not in stored, f"answer {id} is stored twice"
            stored.add(id)
            place = student, plain["sitting"], plain["position"]
            given = Given(*place, plain["question"], *plain["response"], plain["correct"])
            if id in self.shown:
                assert given == self.shown[id], f"{self.shown[id]} is stored as {given}"
            else:
                unshown.append(given)
        in_browsers = Counter(self.shown_in_browsers)
        assert not in_browsers - Counter(unshown), f"lost by a browser: {in_browsers - Counter(unshown)}"
        strays = Counter(unshown) - in_browsers - Counter(self.interrupted)
        assert not strays, f"stored, but never given: {list(strays)[:3]}"
        absent = self.shown.keys() - stored
        lost = absent - self.overwritten_unsent - self.overwritten_twice
        assert not lost, f"{len(lost)} of {len(self.shown)} answers were lost"
        return {
            "feedback shown": len(self.shown),
            "of those, stored exactly once": len(self.shown.keys() & stored),
            "unsent on a phone that its backup overwrote": len(absent - self.overwritten_twice),
            "overwritten both on the phone and on the server": len(absent & self.overwritten_twice),
            "stored, though the phone was killed before the feedback": len(unshown) - in_browsers.total(),
            "feedback shown in a browser, each stored exactly once": in_browsers.total(),
        }
