"""Getting back into an account: by a link from a lead, or by one mailed to a confirmed address."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from workspace import links, mail
from workspace.credentials import choose_password, store_password
from workspace.errors import NotFound
from workspace.models import AddressCheck, PasswordReset, User
from workspace.people import leads_every_project_of, require_guardian

FROM_A_LEAD = timedelta(days=1)
BY_MAIL = timedelta(hours=1)
TO_CONFIRM = timedelta(days=1)
# Nobody can fill an inbox by asking again and again, and the links that were sent go on working.
MOST_MAILED_AT_ONCE = 3


@transaction.atomic
def reset_link(user: User, lead: User, origin: str) -> str:
    require_guardian(lead, user)
    user.resets.filter(lead__isnull=False).delete()
    return _address_of(PasswordReset(user=user, lead=lead), FROM_A_LEAD, origin)


def mail_reset_links(name_or_address: str, origin: str) -> None:
    """Even the look-up is left for later, so that the time taken says nothing of who has an account."""

    def send() -> None:
        typed = User.normalize_username(name_or_address.strip())
        matching = User.objects.named(typed) | User.objects.filter(email__iexact=typed)
        for user in matching.exclude(email=""):
            if link := _link_to_mail(user, origin):
                mail.send(user.email, "reset", user=user, link=link)

    mail.in_background(send)


@transaction.atomic
def _link_to_mail(user: User, origin: str) -> str | None:
    user.resets.filter(expires_at__lte=timezone.now()).delete()
    # Someone who has only ever used single sign-on must not get round the provider by mail.
    only_by_provider = hasattr(user, "identity") and not user.has_usable_password()
    if only_by_provider or user.resets.filter(lead=None).count() >= MOST_MAILED_AT_ONCE:
        return None
    return _address_of(PasswordReset(user=user), BY_MAIL, origin)


def _address_of(reset: PasswordReset, lifetime: timedelta, origin: str) -> str:
    return f"{origin}/new-password/{links.issue(reset, lifetime)}/"


def reset_for(key: str) -> PasswordReset:
    reset = links.look_up(PasswordReset.objects.select_related("user"), key)
    # The lead who made a link can use it too, so it must never reach further than they do.
    if reset.lead_id and not leads_every_project_of(reset.lead_id, reset.user):
        raise NotFound(links.GONE)
    return reset


def reset_password(key: str, password: str) -> PasswordReset:
    user = reset_for(key).user
    choose_password(user, password)
    with transaction.atomic():
        reset = reset_for(key)
        links.use_up(reset)
        store_password(user)
    reset.user = user
    return reset


@transaction.atomic
def change_address(user: User, address: str, origin: str) -> None:
    """A new address counts once it is confirmed. An empty one takes the old away at once."""
    user.address_checks.all().delete()
    if not address.strip():
        _store_address(user, "")
        return
    check = AddressCheck(user=user, email=mail.checked_address(address, "email"))
    link = f"{origin}/confirm-address/{links.issue(check, TO_CONFIRM)}/"
    mail.in_background(lambda: mail.send(check.email, "address", user=user, link=link))


def address_check_for(user: User, key: str) -> AddressCheck:
    """It takes the account as well as the mailbox, so a mistyped address gives a stranger nothing."""
    return links.look_up(user.address_checks.all(), key)


@transaction.atomic
def confirm_address(user: User, key: str) -> None:
    check = address_check_for(user, key)
    links.use_up(check)
    _store_address(user, check.email)


def _store_address(user: User, address: str) -> None:
    user.email = address
    user.save(update_fields=["email"])
    user.resets.filter(lead=None).delete()
