from tests.earmark.access import LEAD

API = {"GET projects/{slug}/dashboard/": LEAD, "GET projects/{slug}/dashboard/evidence/": LEAD}

PAGES = {"projects/{slug}/dashboard/": LEAD, "projects/{slug}/dashboard/evidence/": LEAD}
