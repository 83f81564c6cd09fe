from tests.earmark.access import LEAD

API = {"GET projects/{slug}/audit-log/": LEAD, "GET projects/{slug}/export/audit-log/": LEAD}

PAGES = {"projects/{slug}/audit-log/": LEAD}
