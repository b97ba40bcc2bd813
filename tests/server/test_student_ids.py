"""An account that a restore has lost comes back as itself, however it is made again."""

from notions.formats.tables.roster_file import entry
from server.accounts.models import Role, User
from server.classes import roster
from server.integrations.lms.models import Platform
from server.integrations.lms.people import account_for


def lost(student):
    User.objects.filter(pk=student.pk).delete()
    return student.public_id


def test_only_the_same_username_and_name_get_the_id_back_and_never_after_an_erasure(cinq, sums):
    def added(name):
        cinq("add-user", "zoe", "--name", name)
        return User.objects.get(username="zoe")

    first = lost(added("Zoé Dupont"))
    assert lost(added("Zoe Martin")) != first
    roster.apply(sums.classes.get(), [entry(1, "DUPONT Zoe", "zoe")], User.objects.none())
    assert User.objects.get(username="zoe").public_id == first
    cinq("erase-student", "zoe", "--yes")
    assert added("Zoé Dupont").public_id != first


def test_a_launch_gives_the_id_back_and_another_school_would_not(cinq, settings):
    platform = Platform.objects.create(issuer="https://lms.example")
    first = lost(account_for(platform, "7", Role.STUDENT, "Zoé"))
    assert lost(account_for(platform, "7", Role.STUDENT, "Zoé Renamed")) == first
    settings.SECRET_KEY = "another school's"
    assert account_for(platform, "7", Role.STUDENT, "Zoé").public_id != first
