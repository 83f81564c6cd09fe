from tests.earmark.access import LEAD, MEMBERS, OWNER

API = {
    "GET projects/{slug}/rates/": LEAD,
    "POST projects/{slug}/rates/": LEAD,
    "DELETE rates/{rate}/": LEAD,
    "POST projects/{slug}/adjustments/": LEAD,
    "DELETE adjustments/{adjustment}/": LEAD,
    "GET queues/{queue}/budget/": LEAD,
    "PUT queues/{queue}/budget/": LEAD,
    "DELETE queues/{queue}/budget/": LEAD,
    "GET projects/{slug}/open-period/": LEAD,
    "GET projects/{slug}/statements/": LEAD,
    "POST projects/{slug}/statements/": LEAD,
    # The reviewer and the researcher have no line on it.
    "GET statements/{statement}/": LEAD | OWNER | {"colleague"},
    "GET statements/{statement}/csv/": LEAD | OWNER | {"colleague"},
    "GET projects/{slug}/earnings/": MEMBERS,
}

PAGES = {
    "projects/{slug}/pay/": LEAD,
    "projects/{slug}/statements/{statement}/": LEAD | OWNER | {"colleague"},
    "projects/{slug}/my-earnings/": MEMBERS,
}


def ids(team, known):
    def post(what, **body):
        return team.lead.call("post", f"projects/streams/{what}/", body)["id"]

    money = {"amount": "1", "currency": "USD"}
    for name in ("annotator", "colleague"):
        post("adjustments", username=name, reason=f"A bonus for {name}", **money)
    return {
        "statement": post("statements"),
        "rate": post("rates", unit="label", username="colleague", **money),
        "adjustment": post("adjustments", username="colleague", reason="A bonus", **money),
    }
