from tests.earmark.access import ANYONE, LEAD, OWNER, SIGNED_IN
from workspace import links, recovery
from workspace.models import AddressCheck

API = {
    "GET tokens/": SIGNED_IN,
    "POST tokens/": SIGNED_IN,
    "DELETE tokens/{token}/": OWNER,
    "PUT password/": SIGNED_IN,
    "POST password/forgotten/": ANYONE,
    "POST password/reset/": ANYONE,
    "PUT address/": SIGNED_IN,
    "POST address/confirm/": SIGNED_IN,
    "POST single-sign-on/": SIGNED_IN,
    "DELETE single-sign-on/": SIGNED_IN,
    "GET projects/{slug}/members/": LEAD,
    "POST projects/{slug}/members/": LEAD,
    "DELETE members/{member}/": LEAD,
    "POST members/{member}/reset-link/": LEAD,
    "GET projects/{slug}/invitations/": LEAD,
    "POST projects/{slug}/invitations/": LEAD,
    "DELETE invitations/{invitation}/": LEAD,
    "POST invitations/{invitation}/renew/": LEAD,
    "POST invitations/accept/": ANYONE,
    "POST invitations/accept/single-sign-on/": ANYONE,
}

PAGES = {
    "sign-in/": ANYONE,
    "sign-in/{key}/": set(),
    "sign-out/": ANYONE,
    "invitation/{invitation_key}/": ANYONE,
    "forgotten-password/": ANYONE,
    "new-password/{reset_key}/": ANYONE,
    "confirm-address/{address_key}/": LEAD,
    # No provider is set up.
    "single-sign-on/": set(),
    "single-sign-on/return/": set(),
    "account/": SIGNED_IN,
    "projects/{slug}/people/": LEAD,
}


def ids(team, known):
    invitation = team.lead.call("post", "projects/streams/invitations/", {"recipient": "A newcomer"})
    check = AddressCheck(user=team.lead.user, email="lead@example.org")
    return {
        "invitation": invitation["id"],
        "invitation_key": invitation["link"].split("/")[-2],
        "reset_key": recovery.reset_link(team.reviewer.user, team.lead.user, "").split("/")[-2],
        "address_key": links.issue(check, recovery.TO_CONFIRM),
    }
