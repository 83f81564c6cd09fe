"""Members, tokens, sign-in links and passwords."""

from datetime import timedelta

import pytest
from django.test import Client
from rest_framework.test import APIClient

from tests.cast import command
from workspace import credentials
from workspace.models import Token

PASSWORD = "a long and unusual phrase"


def add(lead, name, role="annotator", project="streams", status=None):
    return lead.call("post", f"projects/{project}/members/", {"username": name, "role": role}, status)


def link_for(lead, member, status=None):
    return lead.call("post", f"members/{member['id']}/sign-in-link/", status=status).get("sign_in_link")


def follow(link):
    browser = Client()
    browser.get(link)
    return browser


def projects_of(client):
    """None for someone who is not signed in."""
    response = client.get("/api/v1/projects/")
    return [each["slug"] for each in response.json()["results"]] if response.status_code == 200 else None


def holder_of(token):
    return APIClient(headers={"Authorization": f"Token {token}"})


def set_password(browser, password, current=""):
    body = {"password": password, "current_password": current}
    return browser.put("/api/v1/password/", body, content_type="application/json")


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
    link = link_for(team.lead, add(team.lead, "ada"))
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
    link = link_for(team.lead, add(team.lead, "ada"))
    assert projects_of(follow(link[:-4] + "/")) is None
    monkeypatch.setattr(credentials, "LINK_LIFETIME", timedelta(seconds=-1))
    assert projects_of(follow(link)) is None


def test_a_new_password_needs_the_current_one_or_a_fresh_link(team):
    ada = add(team.lead, "ada")
    browser = follow(link_for(team.lead, ada))
    set_password(browser, PASSWORD)
    assert "current_password" in set_password(browser, "another unusual phrase").json()
    assert set_password(browser, "another unusual phrase", PASSWORD).status_code == 204
    assert set_password(follow(link_for(team.lead, ada)), PASSWORD).status_code == 204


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
    assert link_for(team.lead, add(team.lead, "outsider"), status=403) is None


def test_a_leads_link_never_opens_a_project_that_the_person_joins_later(team):
    link = link_for(team.lead, add(team.lead, "ada"))
    command("user", "ada", "--project", "other", "--role", "lead")
    assert projects_of(follow(link)) is None


def test_the_links_that_a_lead_made_end_when_they_stop_leading(team):
    successor = team.add("successor", "lead")
    link = link_for(team.lead, add(team.lead, "successor", "lead"))
    add(successor, "lead", "annotator")
    assert projects_of(follow(link)) is None


def test_a_removed_person_is_locked_out_even_when_the_name_is_used_again(team):
    member = add(team.lead, "annotator")
    link = link_for(team.lead, member)
    browser = follow(link)
    team.lead.call("delete", f"members/{member['id']}/")
    add(team.outsider, "annotator", project="other")
    assert [projects_of(each) for each in (team.annotator, browser, follow(link))] == [None, None, None]


def test_a_project_keeps_a_lead(team):
    add(team.lead, "lead", "annotator", status=409)
    team.lead.call("delete", f"members/{add(team.lead, 'lead', 'lead')['id']}/", status=409)


@pytest.mark.parametrize(("first", "again"), [("ada", " ADA "), ("José", "Jose\u0301"), ("Álvaro", "álvaro")])
def test_a_name_is_one_person_however_it_is_typed(team, first, again):
    assert add(team.lead, first)["id"] == add(team.lead, again)["id"]


@pytest.mark.parametrize("name", ["", "two words", "<b>", "x" * 151])
def test_a_bad_name_is_refused(team, name):
    assert "username" in add(team.lead, name, status=400)


def test_adding_only_a_new_member_never_changes_a_role(team):
    body = {"username": "Reviewer", "role": "annotator", "only_new": True}
    refusal = team.lead.call("post", "projects/streams/members/", body, 409)
    assert refusal["username"] == ["reviewer is a member already, as reviewer."]
