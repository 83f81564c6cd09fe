import re
from pathlib import Path

from django.urls import URLPattern, get_resolver

import frontend

SOURCE = Path(frontend.__file__).parents[1]
PACKAGES = ["frontend", "models_bench", "annotation", "corpus", "workspace"]
LEADS_TO = re.compile(r"""(?:\{% url|reverse\(|redirect\(|Link\()\s*["']([\w-]+)["']""")


def test_something_leads_to_every_page_of_a_project():
    pages = {
        each.name
        for each in get_resolver().url_patterns
        if isinstance(each, URLPattern) and str(each.pattern).startswith("projects/")
    }
    files = [
        path for name in PACKAGES for path in (SOURCE / name).rglob("*") if path.suffix in (".py", ".html")
    ]
    assert "audit-log" in pages
    assert pages - {name for path in files for name in LEADS_TO.findall(path.read_text())} == set()
