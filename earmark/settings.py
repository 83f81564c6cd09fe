"""Django's settings. The environment variables that people set are listed in docs/running.md."""

import gc
import os
from importlib.metadata import version
from urllib.parse import urlsplit

from workspace.home import find_home, secret_key

# At its default, the collector takes a tenth of the time of start-up, ingest and release.
gc.set_threshold(50_000)

# PyTorch's threads would spin while they wait for each other, which starves a machine that has other work.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

EARMARK_HOME = find_home()
try:
    SECRET_KEY = secret_key(EARMARK_HOME)
except OSError as error:
    raise SystemExit(f"The data folder {EARMARK_HOME} cannot be used: {error.strerror}.") from None

PUBLIC_URL = os.environ.get("PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise SystemExit("PUBLIC_URL must be an address with no path, such as https://earmark.example.org.")
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"

INSTALLED_APPS = [
    "earmark",
    "frontend",
    "models_bench",
    "annotation",
    "corpus",
    "workspace",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "frontend.compression.CompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "frontend.middleware.PageMiddleware",
]

ROOT_URLCONF = "earmark.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["frontend.templatetags.earmark"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": EARMARK_HOME / "earmark.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Writers queue at BEGIN, so a transaction never fails halfway for want of the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "workspace.User"
AUTHENTICATION_BACKENDS = ["workspace.sessions.Backend"]
SESSION_ENGINE = "workspace.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "frontend.views.errors.stale_form"

USE_I18N = False
TIME_ZONE = "UTC"

MEDIA_ROOT = EARMARK_HOME
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000

STATIC_URL = "/static/"
# Files are served straight from the installed packages, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = bool(os.environ.get("EARMARK_RELOAD_STATIC"))

BROKER_URL = os.environ.get("BROKER_URL") or f"sqla+sqlite:///{EARMARK_HOME / 'broker.sqlite3'}"
CELERY_APP = "earmark.celery.app"

# A job's name, its function and its lane. Naming them here lets a lower folder start higher work.
JOBS = {
    "ingest": ("annotation.ingest.uploads.ingest_job", "data"),
    "preview": ("annotation.ingest.uploads.preview_job", "data"),
    "erase": ("annotation.erasure.erase_job", "data"),
    "recut": ("annotation.project_settings.recut_job", "data"),
    "release": ("annotation.releases.stored.release_job", "data"),
    "verify": ("annotation.releases.checks.verify_job", "data"),
    "compare": ("annotation.releases.checks.compare_job", "data"),
    "score": ("models_bench.leaderboard.score_job", "scoring"),
    "train": ("models_bench.runs.train_job", "training"),
}
# These finish a change that is made already, so they cannot be cancelled, and can be tried again.
JOBS_THAT_MUST_FINISH = {"erase"}
# How many jobs of a lane a worker runs at once, and how far they yield the processor to the web.
JOB_LANES = {"data": (2, 0), "scoring": (1, 10), "training": (1, 15)}
JOB_HEARTBEAT_SECONDS = 1.0
JOB_STALE_SECONDS = 15.0

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "workspace.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["workspace.api.json.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["workspace.api.json.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "workspace.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "workspace.api.errors.answer_refusal",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Earmark",
    "VERSION": version("earmark"),
    "OAS_VERSION": "3.1.0",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/favicon.svg",
    "POSTPROCESSING_HOOKS": [],
    "COMPONENT_SPLIT_REQUEST": True,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refused request is the caller's news, not the operator's.
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
