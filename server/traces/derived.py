"""What must go when records leave a student's log."""

from server.accounts.models import User
from server.traces.models import BLANK, Derived


def forget_what_followed(student: User) -> None:
    """Drops all that was worked out from records which have just been blanked."""
    student.openings.update(basis="", learner=b"")
    for derived in Derived.__subclasses__():
        derived._default_manager.filter(student=student).delete()
    student.refused_statements.filter(number__in=student.records.filter(kind=BLANK).values("number")).delete()
