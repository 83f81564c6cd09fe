"""Mail goes out from a thread, so that a slow server holds up no request.

A job would do too, but its row would have to store the link that the message carries.
"""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email
from django.db import connection, transaction
from django.template.loader import render_to_string

from workspace.errors import Refused

LONGEST_ADDRESS = 254

logger = logging.getLogger(__name__)
_senders = ThreadPoolExecutor(4, thread_name_prefix="mail")


def checked_address(address: str, field: str) -> str:
    if not settings.SENDS_MAIL:
        raise Refused("This server sends no mail. Whoever runs it can set SMTP_URL.", field=field)
    address = address.strip()
    try:
        validate_email(address)
    except ValidationError:
        raise Refused("That is not a mail address.", field=field) from None
    if len(address) > LONGEST_ADDRESS:
        raise Refused(f"A mail address has at most {LONGEST_ADDRESS} characters.", field=field)
    return address


def in_background(work: Callable[[], object]) -> None:
    """Starts once the caller's transaction has committed."""

    def run() -> None:
        try:
            work()
        except Exception:
            logger.exception("A message could not be prepared.")
        finally:
            connection.close()

    transaction.on_commit(lambda: _senders.submit(run))


def send(address: str, template: str, **context: object) -> bool:
    """Whether the mail server took the message. The template's first paragraph is the subject."""
    subject, _, body = render_to_string(f"mail/{template}.txt", context).partition("\n\n")
    try:
        send_mail(" ".join(subject.split()), body, None, [address])
    except (OSError, ValueError) as error:
        logger.error("The mail server did not take a message: %s", error)
        return False
    return True
