"""Settings. Everything that a court may change comes from the environment; see docs/deployment.md."""

import os
from pathlib import Path

import dj_database_url

from webapp import environment
from webapp.api import settings as api
from webapp.home import open_home, secret_key
from webapp.operations import logs

PACKAGE = Path(__file__).parent
# A wheel carries the templates and static files inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = open_home()
REDIS_URL = os.environ.get("REDIS_URL", "")
TRAINING_SCHEDULE = os.environ.get("TRIAGEM_TRAINING_SCHEDULE", "0 2 * * *")
CNJ_TABLE_URL = os.environ.get("TRIAGEM_CNJ_URL", "")

SECRET_KEY = secret_key(HOME)
SIGN_ON = environment.sign_on()
METRICS_TOKEN = os.environ.get("TRIAGEM_METRICS_TOKEN", "")

PUBLIC_ADDRESS = environment.public_address()
PROXIES = environment.networks("TRIAGEM_PROXIES", "127.0.0.1,::1")
NAMED_HOSTS = environment.words("TRIAGEM_HOSTS") + ([PUBLIC_ADDRESS.host] if PUBLIC_ADDRESS.host else [])
ALLOWED_HOSTS = [*environment.LOOPBACK, *NAMED_HOSTS]

HTTPS = PUBLIC_ADDRESS.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_SSL_HOST = PUBLIC_ADDRESS.host + PUBLIC_ADDRESS.port
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # Monitors ask each web server, past the proxy.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# Browsers preload HSTS only for a whole domain, which is for the domain's owner to ask.
SILENCED_SYSTEM_CHECKS = ["security.W021"]

DATABASES = {
    "default": dj_database_url.parse(os.environ["DATABASE_URL"], conn_max_age=600, conn_health_checks=True)
    if os.environ.get("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "triagem.sqlite3"), "CONN_MAX_AGE": None}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, concurrent read-then-write transactions fail as locked instead of waiting.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "webapp.accounts",
    "webapp.audit",
    "webapp.jobs",
    "webapp.subjects",
    "webapp.petitions",
    "webapp.review",
    "webapp.batches",
    "webapp.training",
    "webapp.evaluation",
    "webapp.oversight",
    "webapp.operations",
    "webapp.upkeep",
    "worker",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    *api.APPS,
]
MIDDLEWARE = [
    "webapp.proxy.Forwarded",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "webapp.operations.traffic.RequestLog",
    "webapp.headers.PrivatePages",
    "webapp.middleware.ChosenLanguage",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    # These two refuse a request before the CSRF check reads its body.
    "webapp.middleware.SignInRequired",
    "webapp.middleware.BodyLimit",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.middleware.RefusalsAsMessages",
]
ROOT_URLCONF = "webapp.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "webapp.filters"],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
FILE_UPLOAD_TEMP_DIR = str(HOME / "incoming")
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = "petitions:list"
# The prefix keeps the court's other sites from planting a session.
SESSION_COOKIE_NAME = "__Host-triagem_session" if HTTPS else "triagem_session"
CSRF_COOKIE_NAME = "triagem_csrf"
SESSION_COOKIE_AGE = 12 * 3600
CSRF_FAILURE_VIEW = "webapp.views.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

LANGUAGES = [("pt-br", "Português"), ("en", "English")]
LANGUAGE_CODE = os.environ.get("TRIAGEM_LANGUAGE", "pt-br")
LANGUAGE_COOKIE_NAME = "language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = os.environ.get("TRIAGEM_TIME_ZONE", "America/Sao_Paulo")

REST_FRAMEWORK = api.REST_FRAMEWORK

LOG_AS_JSON = environment.choice("TRIAGEM_LOG", "text", "json") == "json"
LOGGING = logs.configuration(as_json=LOG_AS_JSON)
