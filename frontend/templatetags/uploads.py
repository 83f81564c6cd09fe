"""The limits of an upload, which the page checks before it sends gigabytes, and the wording of its faults."""

import re

from django import template
from django.conf import settings

from workspace.jobs.uploads import MOST_UPLOAD_BYTES

register = template.Library()

COMMAND_OPTION = re.compile(r" with --[a-z-]+(?: typed| text=NAME)?(?=\.?$)")


@register.simple_tag
def most_files() -> int:
    return int(settings.DATA_UPLOAD_MAX_NUMBER_FILES)


@register.simple_tag
def most_bytes() -> int:
    return MOST_UPLOAD_BYTES


@register.filter
def beside(error: str, file: str) -> str:
    """A file's fault, for a page that names the file and has fields in place of the command's options."""
    sentence = COMMAND_OPTION.sub("", error.removeprefix(f"{file}: "))
    return sentence[:1].upper() + sentence[1:] if error.startswith(f"{file}: ") else sentence
