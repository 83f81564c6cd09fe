"""Imported once by the process that jobs are forked from, so that a job starts without delay."""

from pkgutil import resolve_name

import django
from django.conf import settings

from earmark.loading import loading

with loading():
    django.setup()
    for function, lane in settings.JOBS.values():
        if lane == "data":
            resolve_name(function)
    resolve_name("workspace.jobs.supervisor")
