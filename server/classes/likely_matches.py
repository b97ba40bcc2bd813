"""The school's other students, of whom a roster's row without a username may be one."""

from collections import defaultdict
from collections.abc import Container

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext

from notions.formats.doubts import asked
from notions.formats.tables.roster_file import RosterRow
from server.accounts.models import User
from server.accounts.namesakes import loosely
from server.classes.models import SchoolClass

NEW, FOR_AN_ADMIN = "/new", "/admin"  # no username has a slash


class LikelyMatches:
    """Of a student who is not `reachable`, it tells only that the name is in use."""

    def __init__(self, listed: Container[str], reachable: Container[str]) -> None:
        self._reachable, self._by_name = reachable, defaultdict[str, dict[str, bool]](dict)
        in_a_class = Exists(SchoolClass.objects.current().filter(members=OuterRef("pk")))
        students = User.objects.real_students().annotate(placed=in_a_class)
        for name, username, is_placed in students.values_list("name", "username", "placed"):
            if username not in listed:
                self._by_name[loosely(name)][username] = is_placed

    def of(self, entry: RosterRow) -> str:
        """A username, NEW or FOR_AN_ADMIN. The only student of that name who is in no class is likely to be them."""
        if not (alike := self._by_name[loosely(entry.name)]):
            return NEW
        answers = {username: username if username in self._reachable else FOR_AN_ADMIN for username in alike}
        readings = {each: gettext("Yes, they are %(username)s") % {"username": each} for each in answers.values()}
        readings |= {
            FOR_AN_ADMIN: gettext("Perhaps: leave them for an admin to place"),
            NEW: gettext("No: make a new account"),
        }
        unplaced = [answers[username] for username, is_placed in alike.items() if not is_placed]
        likely = FOR_AN_ADMIN if unplaced[1:] else next(iter(unplaced), NEW)
        question = gettext("The school already has a %(name)s. Is row %(row)s the same child?") % {
            "name": entry.name,
            "row": entry.row,
        }
        alike.pop(answer := asked(f"row-{entry.row}", question, readings, likely), None)
        return answer
