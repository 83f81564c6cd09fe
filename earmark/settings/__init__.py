"""Django's settings. The environment variables that people set are listed in docs/running.md."""

import gc
import os

from earmark import __version__
from earmark.settings.jobs import *
from earmark.settings.logs import *
from earmark.settings.services import *
from earmark.settings.sign_in import *
from earmark.settings.site import *

# At its default, the collector takes a tenth of the time of start-up, ingest and release.
gc.set_threshold(50_000)

# PyTorch's threads would spin while they wait for each other, which starves a machine that has other work.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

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
    "earmark.middleware.answer_probes",
    "earmark.middleware.log_requests",
    "earmark.middleware.presume_https",
    "django.middleware.security.SecurityMiddleware",
    "frontend.compression.CompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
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

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

USE_I18N = False
TIME_ZONE = "UTC"

DATA_UPLOAD_MAX_NUMBER_FILES = 10_000

STATIC_URL = "/static/"
# Files are served straight from the installed packages, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = bool(os.environ.get("EARMARK_RELOAD_STATIC"))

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
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/favicon.svg",
    "POSTPROCESSING_HOOKS": [],
    "COMPONENT_SPLIT_REQUEST": True,
}
