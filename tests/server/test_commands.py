"""What every command promises: one JSON value, or one clear message."""

import subprocess

import pytest
from django.core.management import call_command

from server.accounts.models import User
from server.infra.launching import module_command
from tests.live_school import School


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["publish", "shapes"], "The courses are: sums."),
        (["refit", "a/b"], "cannot name a course"),
        (["add-user", " "], "username is empty"),
        (["add-user", "sums/ben"], "cannot hold “/”"),
        (["add-user", "ben\udcff"], "encoding"),
        (["add-user", "ben", "--class", "9Z"], "no class “9Z”"),
        (["add-user", "ben", "--course", "sums"], "for content experts"),
        (["add-user", "ben", "--role", "admin", "--class", "7A"], "Only students and tutors"),
        (["add-class", "8B", "--grade", 8, "--course", "shapes"], "no course “shapes”"),
        (["enrol", "7A", "ben"], "no user “ben”"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(cinq, sums, arguments, cause):
    assert cause in cinq.refusal(*arguments)
    assert (User.objects.count(), sums.classes.count()) == (1, 1)


def test_commands_that_start_together_share_one_new_private_database(tmp_path):
    school = School(tmp_path)
    school.home.mkdir(mode=0o755)
    commands = [module_command("server", "add-user", name) for name in ("ada", "ben", "cy")]
    processes = [subprocess.Popen(command, env=school.environment) for command in commands]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert school.query("SELECT count(*) FROM accounts_user") == [(3,)]
    assert (school.home / "cinq.sqlite3").stat().st_mode & 0o077 == 0


def test_a_new_interpreter_restores_a_backup_and_does_the_jobs(founded_school, tmp_path):
    """Other tests' commands find every module loaded, which would hide one that imports a model too early."""
    school = School(tmp_path)
    founded_school.cinq("backup", tmp_path / "made.zip")
    for arguments in ["restore", tmp_path / "made.zip"], ["worker", "--once"]:
        subprocess.run(module_command("server", *arguments), env=school.environment, check=True)
    assert school.query("SELECT username FROM accounts_user ORDER BY 1") == [("ada",), ("ben",)]


@pytest.mark.parametrize("url", ["", "secret-nonsense"], ids=["a damaged file", "a bad DATABASE_URL"])
def test_an_unusable_database_gets_one_line(tmp_path, url):
    school = School(tmp_path)
    school.home.mkdir()
    (school.home / "cinq.sqlite3").write_text("Not a database at all.")
    school.environment["DATABASE_URL"] = url
    done = school.run("add-user", "ada", "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert ("postgresql://" if url else "file is not a database") in done.stderr
    assert "secret" not in done.stderr


def test_createsuperuser_points_to_add_user(cinq):
    assert "cinq add-user" in cinq.run("manage", "createsuperuser", "--noinput", "--username", "root").stderr
