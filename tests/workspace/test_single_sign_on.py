"""OpenID Connect, against a provider on loopback."""

import pytest
from django.test import Client

from tests.accounts import PASSWORD, invite, join, key_of, projects_of, send, set_password
from tests.identity_provider import CLIENT, SECRET, Provider, new_key
from workspace.models import AuditEntry, Identity, User


@pytest.fixture
def provider(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Provider() as provider:
        settings.OIDC_ISSUER, settings.OIDC_NAME = provider.issuer, "Example ID"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT, SECRET
        yield provider
        provider.shutdown()


@pytest.fixture
def way_back(provider):
    def way_back(browser, subject, then="", **claims):
        return provider.approve(
            browser.get("/single-sign-on/", {"next": then})["Location"], subject, **claims
        )

    return way_back


@pytest.fixture
def sign_on(way_back):
    return lambda browser, *arguments, **claims: browser.get(way_back(browser, *arguments, **claims))


def begin_joining(link, name):
    browser = Client()
    assert (
        send(
            browser, "invitations/accept/single-sign-on/", {"key": key_of(link), "username": name}
        ).status_code
        == 204
    )
    return browser


def test_an_invitation_makes_the_account_which_then_signs_in_by_the_provider(team, sign_on):
    link = invite(team.lead)["link"]
    first, rival = begin_joining(link, "ada"), begin_joining(link, "eve")
    assert sign_on(first, "sub-1")["Location"] == "/projects/streams/"
    assert sign_on(rival, "sub-2").status_code == 404
    assert AuditEntry.objects.first().person == "ada"
    later = Client()
    assert sign_on(later, "sub-1", "/account/")["Location"] == "/account/"
    assert projects_of(later) == ["streams"]
    assert sign_on(Client(), "sub-1", "//elsewhere.example/")["Location"] == "/"
    assert send(later, "single-sign-on/", method="delete").status_code == 409


@pytest.mark.parametrize("subject", ["eve", "lead", "ada@example.org"])
def test_nobody_signs_up_and_no_address_or_name_opens_an_account(team, sign_on, subject):
    User.objects.filter(username="lead").update(email="ada@example.org")
    browser, accounts = Client(), User.objects.count()
    assert sign_on(browser, subject, email="ada@example.org", email_verified=True).status_code == 403
    assert (projects_of(browser), User.objects.count()) == (None, accounts)


def test_connecting_takes_the_password_and_ends_with_it(team, sign_on):
    ada = join(team.lead, "ada")
    assert send(ada, "single-sign-on/").status_code == 400
    assert sign_on(ada, "sub-1").status_code == 403
    send(ada, "single-sign-on/", {"current_password": PASSWORD})
    sign_on(ada, "sub-1")
    assert sign_on(Client(), "sub-1").status_code == 302

    eve = join(team.lead, "eve")
    send(eve, "single-sign-on/", {"current_password": PASSWORD})
    assert sign_on(eve, "sub-1").status_code == 409

    set_password(ada, "another unusual phrase", PASSWORD)
    assert sign_on(Client(), "sub-1").status_code == 403


def test_someone_with_a_password_can_disconnect(team, sign_on):
    ada = join(team.lead, "ada")
    send(ada, "single-sign-on/", {"current_password": PASSWORD})
    sign_on(ada, "sub-1")
    assert sign_on(Client(), "sub-1").status_code == 302
    assert send(ada, "single-sign-on/", method="delete").status_code == 204
    assert sign_on(Client(), "sub-1").status_code == 403


def test_an_answer_that_is_forged_stale_or_meant_for_another_lets_nobody_in(team, way_back, provider):
    Identity.objects.create(user=team.lead.user, issuer=provider.issuer, subject="sub-1")
    browser = Client()
    for wrong in (
        lambda: way_back(Client(), "sub-1"),
        lambda: way_back(browser, "sub-1").replace("code=", "error=access_denied&x="),
        lambda: way_back(browser, "sub-1", key=new_key()),
        lambda: way_back(browser, "sub-1", nonce="another"),
        lambda: way_back(browser, "sub-1", aud="another"),
        lambda: way_back(browser, "sub-1", iss="http://127.0.0.1/another"),
        lambda: way_back(browser, "sub-1", exp=1),
        lambda: way_back(browser, "sub-1").replace("code=", "code=x"),
    ):
        assert (browser.get(wrong()).status_code, projects_of(browser)) == (400, None)
    back = way_back(browser, "sub-1")
    assert [browser.get(back).status_code for _ in range(2)] == [302, 400]


def test_removal_ends_single_sign_on(team, sign_on, provider):
    Identity.objects.create(user=team.annotator.user, issuer=provider.issuer, subject="sub-1")
    team.lead.call("delete", f"members/{team.annotator.user.memberships.get().pk}/")
    assert sign_on(Client(), "sub-1").status_code == 403
