"""The e-mail with which a member of staff chooses a new password."""

import logging
import smtplib
import ssl
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage, get_connection
from django.db.models import Q
from django.urls import reverse

from notions.errors import Refused
from notions.plain import folded
from server.accounts.models import User
from server.accounts.throttling import Allowance, Guess, Throttled, at_address

_TIMEOUT = 15  # seconds
_MOST_FOR_A_NAME = 3
_FLOOD = 20  # requests from one address in a `MOMENT`
_log = logging.getLogger("django.mail")
# Sent after the reply, so that neither its delay nor a fault tells who has an account. A job would need a worker.
outbox = ThreadPoolExecutor(1)


def is_set_up() -> bool:
    return bool(settings.MAIL.host)


def send_links(typed: str, address: str) -> None:
    """Mails a link to each member of staff with that username or address. Every request is throttled.

    In a flood only the names of staff are counted, and nobody is told to wait, so that the reply does not show them.
    """
    named = Q(username=folded(typed)) | Q(email__iexact=typed.strip())
    staff = list(User.objects.staff().filter(named, is_active=True).exclude(email=""))
    own, shared = Allowance("mail name", folded(typed), _MOST_FOR_A_NAME), at_address("mail", address, _FLOOD)
    if not any(each.wait() for each in shared):
        Guess(own, *shared)
    elif not staff or not _is_allowed(own):
        return
    for user in staff:
        outbox.submit(_send_or_log, user.email, "Choose a new Cinq password", _letter(user))


def owner_of(token: str) -> User | None:
    """The user whom a link was sent to. None after an hour, a sign-in, or a change of password or address."""
    public_id, _, proof = token.partition(".")
    user = next((each for each in User.objects.staff().filter(is_active=True) if each.public_id.hex == public_id), None)
    return user if default_token_generator.check_token(user, proof) else None


def send_test(user: User) -> None:
    if not is_set_up():
        raise Refused("This server is not set up to send e-mail.")
    if not user.email:
        raise Refused("Add an e-mail address to your own account first.")
    try:
        _send(user.email, "Cinq can send e-mail", f"Links to choose a password will lead to {settings.MAIL.public_url}")
    except (OSError, ValueError) as error:
        raise Refused(f"The e-mail was not sent: {_cause(error)}") from error


def _is_allowed(allowance: Allowance) -> bool:
    try:
        Guess(allowance)
    except Throttled:
        return False
    return True


def _letter(user: User) -> str:
    token = f"{user.public_id.hex}.{default_token_generator.make_token(user)}"
    return (
        f"Someone asked for a new password for the Cinq account “{user.username}”. To choose one, open this link:\n\n"
        f"{settings.MAIL.public_url}{reverse('new_password', query={'token': token})}\n\n"
        "It works once, for an hour. If you did not ask for it, do nothing: your password has not changed.\n"
    )


def _send(recipient: str, subject: str, body: str) -> None:
    mail = settings.MAIL
    connection = get_connection(
        "django.core.mail.backends.smtp.EmailBackend",
        host=mail.host,
        port=mail.port,
        username=mail.user,
        password=mail.password,
        use_tls=mail.scheme == "smtp",
        use_ssl=mail.scheme == "smtps",
        timeout=_TIMEOUT,
    )
    try:
        EmailMessage(subject, body, mail.sender, [recipient], connection=connection).send()
    finally:
        connection.close()  # Django leaves open one that failed before the message


def _send_or_log(recipient: str, subject: str, body: str) -> None:
    try:
        _send(recipient, subject, body)
    except Exception:
        _log.exception("A link to choose a password was not sent. Send a test e-mail from the Staff page.")


def _cause(error: Exception) -> str:
    causes: dict[type[Exception], str] = {
        smtplib.SMTPAuthenticationError: "the mail server refused the user or password in CINQ_SMTP_URL.",
        smtplib.SMTPSenderRefused: "the mail server refused the sender in CINQ_MAIL_FROM.",
        smtplib.SMTPRecipientsRefused: "the mail server refused your address.",
        smtplib.SMTPNotSupportedError: "the mail server offers no encryption or no sign-in on that port.",
        smtplib.SMTPDataError: "the mail server refused the message.",
        ssl.SSLError: "the mail server's certificate is not trusted, or that port does not speak TLS.",
        ValueError: "CINQ_MAIL_FROM is not an e-mail address.",
    }
    unreachable = f"{settings.MAIL.host} does not answer as a mail server on port {settings.MAIL.port}."
    return next((words for kind, words in causes.items() if isinstance(error, kind)), unreachable)
