"""Members, tokens, sign-in links and passwords."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotation.models import Label
from tests.accounts import PASSWORD, holder_of, join, projects_of, reset, send, set_password, sign_in
from tests.cast import command, recording
from workspace import credentials
from workspace.models import PasswordReset, Token, utc_today


def add(lead, name, role="annotator", project="streams", status=None):
    return lead.call("post", f"projects/{project}/members/", {"username": name, "role": role}, status)


def reset_link(lead, member, status=None):
    return lead.call("post", f"members/{member['id']}/reset-link/", status=status).get("link")


def printed_link(name):
    return command("user", name, "--project", "streams", "--role", "annotator")["sign_in_link"]


def follow(link):
    browser = Client()
    browser.get(link)
    return browser


def test_a_token_is_shown_once_and_works_until_it_is_revoked(team):
    issued = team.annotator.call("post", "tokens/", {"name": "laptop"}, 201)
    assert projects_of(holder_of(issued["token"])) == ["streams"]
    assert issued["token"] not in str([team.annotator.call("get", "tokens/"), *Token.objects.values()])
    assert [each["name"] for each in team.colleague.call("get", "tokens/")["results"]] == ["tests"]
    team.annotator.call("delete", f"tokens/{issued['id']}/")
    assert projects_of(holder_of(issued["token"])) is None


def test_the_user_command_gives_a_working_token_and_link(db):
    added = command("user", "maría", "--project", "New talks", "--role", "lead")
    assert projects_of(holder_of(added["token"])) == ["new-talks"]
    assert projects_of(follow(added["sign_in_link"])) == ["new-talks"]


def test_a_link_works_until_a_password_is_set_which_also_ends_other_sessions(team):
    link = printed_link("ada")
    laptop, phone = follow(link), follow(link)
    assert projects_of(phone) == ["streams"]
    assert set_password(laptop, PASSWORD).status_code == 204
    assert [projects_of(each) for each in (laptop, phone, follow(link))] == [["streams"], None, None]

    phone.post("/sign-in/", {"username": "Ada", "password": "wrong"})
    assert projects_of(phone) is None
    phone.post("/sign-in/", {"username": "Ada", "password": PASSWORD})
    assert projects_of(phone) == ["streams"]
    phone.post("/sign-out/")
    assert projects_of(phone) is None


def test_an_altered_or_old_link_does_not_work(team, monkeypatch):
    link = printed_link("ada")
    assert projects_of(follow(link[:-4] + "/")) is None
    monkeypatch.setattr(credentials, "LINK_LIFETIME", timedelta(seconds=-1))
    assert projects_of(follow(link)) is None


def test_a_new_password_needs_the_current_one_or_a_fresh_link(team):
    browser = join(team.lead, "ada")
    assert "current_password" in set_password(browser, "another unusual phrase").json()
    assert set_password(browser, "another unusual phrase", PASSWORD).status_code == 204
    assert set_password(follow(printed_link("ada")), PASSWORD).status_code == 204


def test_a_token_shows_its_last_day_of_use_for_one_write_a_day(team, django_assert_num_queries):
    Token.objects.update(active_on=utc_today() - timedelta(days=9))
    for queries in (2, 1, 1):
        with django_assert_num_queries(queries):
            assert credentials.token_holder(team.annotator.token) == team.annotator.user
    assert [each.user.username for each in Token.objects.filter(active_on=utc_today())] == ["annotator"]


def test_a_reset_link_survives_a_look_and_a_weak_password_and_then_works_once(team):
    before = join(team.lead, "ada")
    link, browser = reset_link(team.lead, add(team.lead, "ada")), Client()
    assert projects_of(follow(link)) is None
    assert reset(browser, link, "short").status_code == 400
    assert reset(browser, link, "another unusual phrase").status_code == 200
    assert [projects_of(browser), projects_of(before)] == [["streams"], None]
    assert reset(Client(), link).status_code == 404
    assert [sign_in(Client(), "ada", each).status_code for each in (PASSWORD, "another unusual phrase")] == [
        400,
        302,
    ]


def test_a_reset_link_ends_with_its_time_or_with_the_next_one(team):
    ada = add(team.lead, "ada")
    first, second = reset_link(team.lead, ada), reset_link(team.lead, ada)
    assert [Client().get(link).status_code for link in (first, second)] == [404, 200]
    PasswordReset.objects.update(expires_at=timezone.now())
    assert reset(Client(), second).status_code == 404


def test_nothing_that_a_lead_left_in_an_account_outlives_its_next_password(team):
    own_token = command("user", "ada", "--project", "streams", "--role", "annotator")["token"]
    ada, leads_browser, adas_browser = add(team.lead, "ada"), Client(), Client()
    reset(leads_browser, reset_link(team.lead, ada))
    left_token = holder_of(send(leads_browser, "tokens/", {"name": "kept"}).json()["token"])
    left_link = reset_link(team.lead, ada)
    assert projects_of(left_token) == projects_of(leads_browser) == ["streams"]

    sign_in(adas_browser, "ada")
    set_password(adas_browser, "another unusual phrase", PASSWORD)
    assert projects_of(left_token) is projects_of(leads_browser) is None
    assert reset(Client(), left_link).status_code == 404
    assert projects_of(adas_browser) == projects_of(holder_of(own_token)) == ["streams"]


@pytest.mark.parametrize("weak", ["", "short", "password123"])
def test_a_weak_password_is_refused(team, weak):
    assert "password" in team.annotator.call("put", "password/", {"password": weak}, 400)


def test_an_account_with_no_password_cannot_be_entered_with_an_empty_one(team, client):
    client.post("/sign-in/", {"username": "lead", "password": ""})
    assert projects_of(client) is None


def test_a_browser_session_needs_its_csrf_token_to_change_anything(team):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(team.lead.user)
    assert browser.post("/api/v1/tokens/", {"name": "x"}, content_type="application/json").status_code == 403


def test_a_lead_cannot_take_in_someone_from_a_project_that_they_do_not_lead(team):
    add(team.outsider, "LEAD", project="other", status=403)
    assert projects_of(team.lead) == ["streams"]


def test_a_lead_gets_no_link_for_someone_who_is_also_in_another_project(team):
    command("user", "outsider", "--project", "streams", "--role", "annotator")
    assert reset_link(team.lead, add(team.lead, "outsider"), status=403) is None


def test_a_leads_link_never_opens_a_project_that_the_person_joins_later(team):
    link = reset_link(team.lead, add(team.lead, "ada"))
    command("user", "ada", "--project", "other", "--role", "lead")
    assert reset(Client(), link).status_code == 404


def test_the_links_that_a_lead_made_end_when_they_stop_leading(team):
    successor = team.add("successor", "lead")
    link = reset_link(team.lead, add(team.lead, "successor", "lead"))
    add(successor, "lead", "annotator")
    assert reset(Client(), link).status_code == 404


def test_a_removed_person_is_locked_out_even_when_the_name_is_used_again(team):
    member = add(team.lead, "annotator")
    link, resetting = printed_link("annotator"), reset_link(team.lead, member)
    browser = follow(link)
    team.lead.call("delete", f"members/{member['id']}/")
    add(team.outsider, "annotator", project="other")
    assert [projects_of(each) for each in (team.annotator, browser, follow(link))] == [None, None, None]
    assert reset(Client(), resetting).status_code == 404


@pytest.mark.parametrize("leaves", ["the project", "the pool"])
def test_whoever_leaves_frees_their_claims_at_once_and_their_labels_stay(team, leaves):
    team.ingest(recording("talk", clips=2))
    queue = team.queue()
    team.annotator.submit(team.annotator.claim(queue))
    held = team.annotator.claim(queue)
    member = add(team.lead, "annotator")
    assert team.colleague.claim(queue) is None
    if leaves == "the project":
        team.lead.call("delete", f"members/{member['id']}/")
    else:
        add(team.lead, "annotator", "researcher")
    assert team.colleague.claim(queue)["task"] == held["task"]
    assert list(Label.objects.values_list("annotator", "current")) == [("annotator", True)]


def test_a_project_keeps_a_lead(team):
    add(team.lead, "lead", "annotator", status=409)
    team.lead.call("delete", f"members/{add(team.lead, 'lead', 'lead')['id']}/", status=409)


@pytest.mark.parametrize(
    ("first", "again"),
    [("ada", " ADA "), ("José", "Jose\u0301"), ("Álvaro", "álvaro"), ("Νικος.2", "ΝΙΚΟΣ.2")],
)
def test_a_name_is_one_person_however_it_is_typed(team, first, again):
    assert add(team.lead, first)["id"] == add(team.lead, again)["id"]


@pytest.mark.parametrize("name", ["", "two words", "<b>", "x" * 151])
def test_a_bad_name_is_refused(team, name):
    assert "username" in add(team.lead, name, status=400)


def test_adding_only_a_new_member_never_changes_a_role(team):
    body = {"username": "Reviewer", "role": "annotator", "only_new": True}
    refusal = team.lead.call("post", "projects/streams/members/", body, 409)
    assert refusal["username"] == ["reviewer is a member already, as reviewer."]
