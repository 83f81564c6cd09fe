"""Invitations that are passed on by hand."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.accounts import PASSWORD, accept, invite, key_of, projects_of, sign_in
from workspace.models import Invitation, User


def test_an_invitation_survives_a_look_and_works_once(team):
    link, browser = invite(team.lead, role="reviewer")["link"], Client()
    assert key_of(link) not in str(
        [*Invitation.objects.values(), team.lead.open("/projects/streams/people/").text]
    )
    assert [Client().head(link).status_code, Client().get(link).status_code] == [200, 200]
    assert accept(browser, link, "ada").json() == {"username": "ada", "project": "streams"}
    assert browser.get("/api/v1/projects/streams/").json()["role"] == "reviewer"
    assert sign_in(Client(), "ada").status_code == 302
    assert [accept(Client(), link, "eve").status_code, Client().get(link).status_code] == [404, 404]
    assert User.objects.get(username="ada").email == ""


@pytest.mark.parametrize(
    ("name", "password", "field"),
    [
        ("OUTSIDER", PASSWORD, "username"),
        ("two words", PASSWORD, "username"),
        (None, PASSWORD, "username"),
        ("ada", "", "password"),
    ],
)
def test_a_refusal_leaves_the_invitation_unused(team, name, password, field):
    link, browser = invite(team.lead)["link"], Client()
    assert field in accept(browser, link, name, password).json()
    assert projects_of(browser) is None
    assert accept(browser, link, "ada").status_code == 200


def test_someone_with_an_account_joins_as_themselves_and_is_then_beyond_the_leads_reach(team):
    link = invite(team.lead)["link"]
    team.outsider.call("post", "invitations/accept/", {"key": key_of(link)})
    assert projects_of(team.outsider) == ["other", "streams"]
    member = team.project.memberships.get(user=team.outsider.user)
    team.lead.call("post", f"members/{member.pk}/reset-link/", status=403)


def test_a_member_neither_uses_an_invitation_up_nor_changes_role_by_it(team):
    link = invite(team.lead, role="annotator")["link"]
    team.lead.call("post", "invitations/accept/", {"key": key_of(link)}, 409)
    assert accept(Client(), link, "ada").status_code == 200


def test_an_invitation_ends_when_it_expires_or_is_renewed_or_withdrawn(team):
    first = invite(team.lead)
    Invitation.objects.update(expires_at=timezone.now())
    assert accept(Client(), first["link"], "ada").status_code == 404
    second = team.lead.call("post", f"invitations/{first['id']}/renew/")
    assert [Client().get(each["link"]).status_code for each in (first, second)] == [404, 200]
    team.lead.call("delete", f"invitations/{first['id']}/")
    assert accept(Client(), second["link"], "ada").status_code == 404


def test_a_former_lead_cannot_come_back_by_their_own_invitation(team):
    link = invite(team.lead, role="lead")["link"]
    team.add("successor", "lead").call(
        "post", "projects/streams/members/", {"username": "lead", "role": "reviewer"}
    )
    assert accept(Client(), link, "back").status_code == 404


def test_an_invitation_is_no_tool_for_listing_names(team):
    link = invite(team.lead)["link"]
    assert [accept(Client(), link, "outsider").status_code for _ in range(11)] == [409] * 10 + [429]


def test_another_sites_form_cannot_sign_a_browser_in(team, client):
    body = f'{{"key": "{key_of(invite(team.lead)["link"])}", "username": "eve", "password": "{PASSWORD}"}}'
    assert client.post("/api/v1/invitations/accept/", body, content_type="text/plain").status_code == 415


def test_mail_cannot_be_asked_for_where_there_is_none(team):
    assert "SMTP_URL" in invite(team.lead, status=400, recipient="ada@example.org", by_mail=True)["detail"]
    assert not Invitation.objects.exists()


def test_of_several_who_accept_at_once_one_gets_in(transactional_db, team):
    link = invite(team.lead)["link"]

    def race(number):
        try:
            return accept(Client(), link, f"racer{number}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(race, range(4))) == [200, 404, 404, 404]
    assert User.objects.filter(username__startswith="racer").count() == 1
