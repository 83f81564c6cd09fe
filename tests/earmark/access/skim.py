from tests.earmark.access import LEAD, READ, RESEARCH

API = {
    "POST projects/{slug}/live/": LEAD,
    "GET recordings/{recording}/live/": READ,
    "POST recordings/{recording}/append/": LEAD,
    "POST recordings/{recording}/end/": LEAD,
    "GET recordings/{recording}/previews/": READ,
    "GET recordings/{recording}/tracks/extracts/": READ,
    "GET recordings/{recording}/tracks/chapters/": READ,
    "GET projects/{slug}/preview-runs/": READ,
    "PATCH projects/{slug}/preview-runs/": RESEARCH,
}

PAGES = {"projects/{slug}/skim/": READ, "projects/{slug}/skim/{recording}/": READ}


def ids(team, known):
    """So that every page meets a recording that is live and has no clip yet."""
    team.lead.call("post", "projects/streams/live/", {"key": "on-air", "description": "Just begun."})
    return {}
