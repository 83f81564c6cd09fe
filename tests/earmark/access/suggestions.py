from tests.earmark.access import LEAD, OWNER

API = {
    "GET queues/{queue}/suggestions/": LEAD,
    "PUT queues/{queue}/suggestions/": LEAD,
    "POST assignments/{assignment}/suggestion/": OWNER,
}

PAGES = {"projects/{slug}/queues/{queue}/suggestions/": LEAD}
