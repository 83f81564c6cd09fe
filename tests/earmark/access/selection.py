from tests.earmark.access import READ

API = {"POST projects/{slug}/selection/measure/": READ}

PAGES = {}
