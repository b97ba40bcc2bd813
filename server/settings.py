"""Django's settings. They are those of production: there is no debug mode."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import dj_database_url

from notions.errors import Refused
from server.infra.home import home, private_file, secret_key
from server.infra.mail_settings import read_mail
from server.infra.storage.choice import names_a_bucket, read_storages
from server.infra.time_zone import school_zone

_WEB = Path(__file__).parent / "web"
_HTTPS = os.environ.get("CINQ_HTTPS", "")  # `cinq serve` sets it to "own", "direct" or "proxy"
OWN_CERTIFICATE = _HTTPS == "own"
BEHIND_PROXY = _HTTPS == "proxy"

DEBUG = False
SECRET_KEY = "" if names_a_bucket(os.environ) else secret_key()  # `set_up_django` reads a bucket's
# A school reaches its server by whatever name or address it has. Only the join page repeats the Host header.
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "server.web.urls"
TIME_ZONE = school_zone()
LOCALE_PATHS = [*sorted(_WEB.glob("*/locale")), _WEB.parent / "locale"]  # of the staff's words
FORMAT_MODULE_PATH = "server.web.shared.formats"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "django_tasks_db",
    "ninja",  # so that the API's documentation page takes its scripts from this server
    "server.accounts",
    "server.assignments",
    "server.classes",
    "server.courses",
    "server.infra.jobs",
    "server.insights.judging",
    "server.insights.outcomes",
    "server.insights.planning",
    "server.insights.prerequisites",
    "server.insights.quality",
    "server.insights.reports",
    "server.insights.usage",
    "server.insights.warning",
    "server.integrations.drafting",
    "server.integrations.incoming",
    "server.integrations.library",
    "server.integrations.lms",
    "server.integrations.lms.services",
    "server.integrations.oidc",
    "server.integrations.pooling",
    "server.integrations.xapi",
    "server.releases",
    "server.sittings",
    "server.traces",
    "server.web",
]
MIDDLEWARE = [
    "server.infra.guards.https.spare_localhost",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "server.web.shared.limits.LimitBodies",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "server.web.shared.errors.wrong_methods",
    "server.web.shared.once.OnceOnly",
    "server.infra.guards.framing.framed_sessions",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "server.web.shared.language.in_staffs_language",
    "server.web.shared.journal.logging_staff",
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": sorted(_WEB.glob("*/templates")),
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ]
        },
    }
]
# A machine that loses power closes no connection. With these, each side gives the other up, and its locks, in a minute.
_POSTGRESQL: dict[str, Any] = {
    "options": "-c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3",
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
    "connect_timeout": 5,
}


def _database(url: str | None) -> dict[str, Any]:
    if not url:
        options = {
            # FULL, because a phone forgets that an answer was unsent as soon as the server confirms it.
            # Not every build of SQLite zeroes deleted rows by default.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            # A writer queues for the lock at once, instead of failing when it tries to upgrade a read.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
        }
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": private_file("cinq.sqlite3"), "OPTIONS": options}
    with suppress(ValueError):
        if url.startswith(("postgres://", "postgresql://")):
            parsed = dj_database_url.parse(url, conn_health_checks=True)
            return {**parsed, "OPTIONS": _POSTGRESQL | parsed.get("OPTIONS", {})}
    raise Refused("DATABASE_URL is not of the form postgresql://user:password@host/name. Unset it to use SQLite.")


DATABASES = {"default": {**_database(os.environ.get("DATABASE_URL")), "CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # the end of the year takes two for each class

_QUEUES = ["schedule", "default", "insights", "lms", "outgoing", "training"]  # a worker has a thread for each
TASKS: dict[str, Any] = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": _QUEUES}}

STORAGES = {
    **read_storages(os.environ),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}


def _days(variable: str, default: int, fewest: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not (text.isdecimal() and fewest <= int(text) <= 36_500):
        raise Refused(f"{variable} is “{text}”. It must be a whole number of days, from {fewest} to 36500.")
    return int(text)


RETENTION_DAYS = _days("CINQ_RETENTION_DAYS", 1096, fewest=30)  # so that 3, meant as years, deletes nothing
BACKUP_DAYS = _days("CINQ_BACKUP_DAYS", 14, fewest=0)
BACKUPS = Path(os.environ.get("CINQ_BACKUPS") or home() / "backups").expanduser().absolute()

# In the session, which ends at sign-out: a cookie would show a message to the next person at a shared computer.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

STATIC_URL = "/static/"
STATICFILES_DIRS = [*sorted(_WEB.glob("*/static")), _WEB.parents[1] / "mobile_app" / "pages" / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["server.accounts.signing_in.ThrottledBackend"]
PASSWORD_HASHERS = ["server.accounts.passwords.ClassroomArgon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
MAIL = read_mail(os.environ)
PASSWORD_RESET_TIMEOUT = 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "overview"
SESSION_COOKIE_AGE = 12 * 3600  # a school day: staff share computers
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = bool(_HTTPS)
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "server.web.shared.errors.old_form"
SECURE_REDIRECT_EXEMPT = ["^api/health$"]  # a proxy asks it in plain HTTP
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_PROXY else None
# Under HSTS a browser offers no way past its warning about the server's own certificate.
SECURE_HSTS_SECONDS = 7 * 86_400 if _HTTPS in ("direct", "proxy") else 0
# HSTS for subdomains, and preloading, would bind a school's other sites: that is for the domain's owner to choose.
SILENCED_SYSTEM_CHECKS = ["security.W004"] if OWN_CERTIFICATE else ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **dict.fromkeys(["default-src", "base-uri", "frame-ancestors"], ("'none'",)),
        **dict.fromkeys(["script-src", "style-src", "connect-src", "form-action"], ("'self'",)),
        "img-src": ("'self'", "data:"),  # the join page's QR code
        "media-src": ("'self'",),
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"without_values": {"()": "server.infra.guards.logs.WithoutValues"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "level": "ERROR", "formatter": "without_values"}},
    "loggers": {"django": {"handlers": ["console"], "propagate": False}},
}
