from tests.earmark.access import ANYONE, LEAD, OWNER, SIGNED_IN

API = {
    "GET tokens/": SIGNED_IN,
    "POST tokens/": SIGNED_IN,
    "DELETE tokens/{token}/": OWNER,
    "PUT password/": SIGNED_IN,
    "GET projects/{slug}/members/": LEAD,
    "POST projects/{slug}/members/": LEAD,
    "DELETE members/{member}/": LEAD,
    "POST members/{member}/sign-in-link/": LEAD,
}

PAGES = {
    "sign-in/": ANYONE,
    "sign-in/{key}/": set(),
    "sign-out/": ANYONE,
    "account/": SIGNED_IN,
    "projects/{slug}/people/": LEAD,
}
