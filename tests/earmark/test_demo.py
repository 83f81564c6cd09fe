"""`earmark demo`, as someone who tries it meets it."""

import re
from html import unescape
from urllib.parse import urljoin

import pytest

from tests.served import Caller, Home, wait_for

ROLES = ["lead", "annotator", "reviewer", "researcher"]
# The workbench keeps its empty state hidden until it is needed, and retraining would download a model.
MAY_BE_EMPTY = re.compile("/work/|/retraining/")


@pytest.fixture(scope="module")
def visitors(tmp_path_factory):
    """For each role, a browser that has followed the printed link."""
    with Home(tmp_path_factory.mktemp("demo")) as home:
        demo = home.start("demo", "--port", 0)
        demo.wait_to_print("Ctrl")
        visitors = {}
        for role, link in re.findall(r"(\w+) +(http\S+/sign-in/\S+)", demo.output):
            visitors[role] = Caller(demo.url)
            visitors[role].get(link)

        def settled():
            jobs = visitors["lead"].call("get", "projects/demo/jobs/")["results"]
            return all(job["finished_at"] for job in jobs) and jobs

        assert {job["status"] for job in wait_for(settled, "the demo's jobs")} == {"succeeded"}
        yield visitors
        for visitor in visitors.values():
            visitor.close()


def test_each_role_has_a_link_that_signs_in_as_that_role(visitors):
    assert [visitors[role].call("get", "projects/demo/")["role"] for role in ROLES] == ROLES


@pytest.mark.parametrize("role", ROLES)
def test_every_page_that_a_role_is_led_to_opens_and_has_something_to_show(visitors, role):
    visitor, waiting, seen, lacking = visitors[role], ["/projects/demo/"], set(), {}
    while waiting:
        path = waiting.pop()
        if (shape := re.sub(r"\d+", "N", path)) not in seen and not path.startswith("/api/"):
            seen.add(shape)
            page = visitor.get(visitor.url + path)
            if page.status_code != 200 or ("card empty" in page.text and not MAY_BE_EMPTY.search(path)):
                lacking[path] = page.status_code
            links = re.findall(r'<a [^>]*href="([/?][^"]*)"', page.text)
            waiting += [urljoin(path, unescape(link)) for link in links]
    assert lacking == {}
    assert len(seen) >= 5


def test_clips_remain_to_label_and_their_media_plays(visitors):
    annotator = visitors["annotator"]
    queues = annotator.call("get", "projects/demo/queues/")["results"]
    queue = next(each for each in queues if each["kind"] == "summary")
    annotator.get(f"{annotator.url}/projects/demo/")
    csrf = {"X-CSRFToken": annotator.cookies["csrftoken"]}
    assignment = annotator.call("post", f"queues/{queue['id']}/claim/", headers=csrf)
    assert annotator.call("post", f"assignments/{assignment['id']}/suggestion/", headers=csrf)["suggestion"]
    piece = annotator.get(annotator.url + assignment["media"]["url"], headers={"Range": "bytes=0-99"})
    assert (piece.status_code, len(piece.content)) == (206, 100)


def test_the_dashboard_flags_only_the_simulated_person_and_pay_has_a_statement(visitors):
    lead = visitors["lead"]
    boards = [lead.call("get", f"projects/demo/dashboard/?kind={kind}") for kind in ("summary", "paragraphs")]
    assert [{flag["person"] for flag in board["flags"]} for board in boards] == [{"simulated-hasty"}, set()]
    assert len(boards[0]["agreement"]["periods"]) > 2
    assert len(lead.call("get", "projects/demo/statements/")["results"]) == 1
