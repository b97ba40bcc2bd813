"""A member of staff who has forgotten their password, and a real SMTP exchange on loopback."""

import ipaddress
import re
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from django.contrib.auth.tokens import default_token_generator
from django.test import Client

from notions.errors import Refused
from server.accounts.models import User
from server.infra.mail_settings import read_mail
from tests.mail_server import MailServer

SCHOOL = {"CINQ_MAIL_FROM": "cinq@school.example", "CINQ_PUBLIC_URL": "https://cinq.school.example/"}
CHOSEN = {"new_password": "violet ladder 9", "again": "violet ladder 9"}


@pytest.fixture
def head(cinq):
    cinq("add-user", "head", "--role", "admin", "--email", "Head@school.example")
    return User.objects.get(username="head")


@pytest.fixture
def post_office(settings):
    with MailServer() as server:
        settings.MAIL = read_mail(SCHOOL | {"CINQ_SMTP_URL": f"smtp+plain://127.0.0.1:{server.port}"})
        yield server


def ask(who, **headers):
    return Client().post("/account/forgotten/", {"who": who}, headers=headers, follow=True)


def link_in(message):
    return re.search(r"https://cinq\.school\.example(/account/\S+)", message.get_content())[1]


def test_a_link_ignores_the_host_header_works_once_and_signs_out_other_browsers(head, post_office, client):
    (elsewhere := Client()).force_login(head)
    ask("head@SCHOOL.example", Host="other.example")
    (message,) = post_office.messages()
    assert (message["To"], "other.example" in message.as_string()) == ("Head@school.example", False)
    link = link_in(message)
    assert [client.get(link).status_code for _ in range(2)] == [200, 200]
    assert client.post(link, {"new_password": "password", "again": "password"}).status_code == 400
    assert client.post(link, CHOSEN).status_code == 302
    assert client.post(link, CHOSEN).status_code == 400
    assert elsewhere.get("/account/").status_code == 302
    assert client.login(username="head", password="violet ladder 9")


def test_a_link_dies_after_an_hour_or_with_its_account(head, post_office, client, monkeypatch):
    ask("HEAD")
    link, now = link_in(*post_office.messages()), default_token_generator._now()
    for minutes, status in (61, 400), (50, 200):
        monkeypatch.setattr(default_token_generator, "_now", lambda late=minutes: now + timedelta(minutes=late))
        assert client.get(link).status_code == status
    assert client.get(link[:-1]).status_code == 400
    User.objects.update(is_active=False)
    assert client.get(link).status_code == 400


def test_the_reply_does_not_tell_who_has_an_account_and_a_mailbox_cannot_be_flooded(cinq, head, post_office):
    cinq("add-user", "ada")
    for who in "nobody", "ada", "head":
        replies = [ask(who) for _ in range(4)]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert "If that is a staff account" in replies[0].text
    assert [message["To"] for message in post_office.messages()] == ["Head@school.example"] * 3


def test_with_no_mail_server_the_page_says_so(head):
    assert "not set up to send e-mail" in (page := ask("head").text)
    assert "on its way" not in page


def loopback_certificate(path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Mail")
    dates = datetime(2000, 1, 1, tzinfo=UTC), datetime(2999, 1, 1, tzinfo=UTC)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).add_extension(names, False)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    path.write_bytes(made.sign(key, SHA256()).public_bytes(Encoding.PEM) + private)
    return path


def test_the_test_message_needs_trusted_tls_and_names_what_is_wrong(head, client, settings, tmp_path, monkeypatch):
    def outcome(server, password="a%2Fb"):
        settings.MAIL = read_mail(SCHOOL | {"CINQ_SMTP_URL": f"smtp://cinq:{password}@127.0.0.1:{server.port}"})
        return client.post("/school/staff/test-mail/", follow=True).text

    client.force_login(head)
    certificate = loopback_certificate(tmp_path / "mail.pem")
    with MailServer() as unencrypted, MailServer(certificate, "a/b") as server:
        assert "offers no encryption" in outcome(unencrypted)
        assert "certificate is not trusted" in outcome(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert "refused the user or password" in outcome(server, "wrong")
        assert unencrypted.taken + server.taken == []
        assert "took a message" in outcome(server)
        assert len(server.taken) == 1


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({"CINQ_SMTP_URL": "mail.school.example"}, "not of the form"),
        ({"CINQ_SMTP_URL": "smtp://cinq:se/cret@mail.school.example"}, "%2F"),
        ({"CINQ_SMTP_URL": "smtp+plain://cinq:secret@mail.school.example"}, "unencrypted"),
        ({"CINQ_MAIL_FROM": ""}, "set CINQ_MAIL_FROM"),
        ({"CINQ_PUBLIC_URL": "cinq.school.example"}, "set CINQ_PUBLIC_URL"),
    ],
)
def test_half_made_settings_are_refused_without_quoting_the_password(changed, words):
    with pytest.raises(Refused, match=words) as refusal:
        read_mail(SCHOOL | {"CINQ_SMTP_URL": "smtps://mail.school.example"} | changed)
    assert "cret" not in str(refusal.value)


def test_only_their_password_changes_someones_own_address_or_password(cinq, client):
    password = cinq("add-user", "tutor", "--role", "tutor")["password"]
    client.login(username="tutor", password=password)
    for typed, status, email in ("wrong", 400, ""), (password, 302, "tutor@school.example"):
        reply = client.post("/account/email/", {"email": "tutor@school.example", "password": typed})
        assert (reply.status_code, User.objects.get().email) == (status, email)
        assert client.post("/account/", CHOSEN | {"password": typed}).status_code == status
    assert client.get("/account/").status_code == 200
    assert User.objects.get().check_password("violet ladder 9")
    assert "no e-mail address for a student" in cinq.refusal("add-user", "ada", "--email", "ada@school.example")
    assert "not an e-mail address" in cinq.refusal("add-user", "other", "--role", "tutor", "--email", "other")
