"""Invitations and resets by mail, through a real SMTP server on loopback."""

import asyncio
import email
import email.policy
import os
import re
import runpy
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from earmark.settings import sign_in
from tests.accounts import PASSWORD, accept, invite, join, key_of, projects_of, reset, send
from workspace import mail
from workspace.models import Identity, Invitation, User

ADDRESS = "ada@example.org"


class Mailbox:
    def __init__(self):
        self.messages, self.refusing, self.open = [], False, threading.Event()
        self.open.set()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        await asyncio.to_thread(self.open.wait, 30)
        if self.refusing:
            return "550 No such mailbox"
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def links(self):
        """Those that have come since the last call, once all that was posted has gone out."""
        mail._senders.shutdown()
        mail._senders = ThreadPoolExecutor(4)
        messages, self.messages = self.messages, []
        assert all(message["To"] == ADDRESS and not message["Bcc"] for message in messages)
        return [re.search(r"http\S+", message.get_content())[0] for message in messages]


@pytest.fixture
def mailbox(transactional_db, settings):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = Controller(box := Mailbox(), hostname="127.0.0.1", port=port, server_hostname="localhost")
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.SENDS_MAIL, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", port
    settings.PUBLIC_URL = "https://earmark.example.org"
    yield box
    box.open.set()
    box.links()
    server.stop()


def forget(account):
    return send(Client(), "password/forgotten/", {"account": account})


def test_a_mailed_invitation_waits_for_no_server_and_proves_the_address(mailbox, team):
    team.project.name = "Streams\nBcc: eve@example.org"
    team.project.save()
    mailbox.open.clear()
    assert invite(team.lead, recipient=ADDRESS, by_mail=True)["link"] is None
    assert Invitation.objects.get().delivery == "sending"
    mailbox.open.set()
    [link] = mailbox.links()
    assert link.startswith("https://earmark.example.org/invitation/")
    assert Invitation.objects.get().delivery == "sent"
    accept(Client(), link, "ada")
    assert User.objects.get(username="ada").email == ADDRESS


def test_an_invitation_that_could_not_be_mailed_says_so_and_can_go_by_hand(mailbox, team):
    mailbox.refusing = True
    invitation = invite(team.lead, recipient=ADDRESS, by_mail=True)
    assert mailbox.links() == []
    assert "Could not be mailed" in team.lead.open("/projects/streams/people/").text
    accept(Client(), team.lead.call("post", f"invitations/{invitation['id']}/renew/")["link"], "ada")
    assert User.objects.get(username="ada").email == ""
    assert "recipient" in invite(
        team.lead, status=400, recipient=f"{ADDRESS}\nBcc: e@example.org", by_mail=True
    )


def test_a_reset_by_mail_tells_nobody_who_has_an_account(mailbox, team):
    User.objects.filter(username="outsider").update(email=ADDRESS)
    answers = [
        forget(account) for account in ("Outsider", "ADA@example.org", "lead", "nobody", "no@example.org")
    ]
    assert {(answer.status_code, answer.content) for answer in answers} == {(204, b"")}
    first, second = mailbox.links()
    browser = Client()
    assert [browser.get(first).status_code, reset(browser, first).status_code] == [200, 200]
    assert [projects_of(browser), projects_of(team.outsider)] == [["other"], None]
    assert [reset(Client(), link).status_code for link in (first, second)] == [404, 404]


def test_asking_again_and_again_fills_no_inbox(mailbox, team):
    User.objects.filter(username="lead").update(email=ADDRESS)
    assert [forget("lead").status_code for _ in range(11)] == [204] * 10 + [429]
    assert len(mailbox.links()) == 3


def test_mail_is_no_way_round_single_sign_on(mailbox, team):
    User.objects.filter(username="lead").update(email=ADDRESS)
    Identity.objects.create(user=team.lead.user, issuer="https://id.example.org", subject="1")
    forget("lead")
    assert mailbox.links() == []


def test_an_address_counts_once_its_owner_confirms_it(mailbox, team):
    ada = join(team.lead, "ada")
    assert send(ada, "address/", {"email": ADDRESS}, "put").status_code == 400
    send(ada, "address/", {"email": ADDRESS, "current_password": PASSWORD}, "put")
    forget("ada")
    [link] = mailbox.links()
    team.lead.call("post", "address/confirm/", {"key": key_of(link)}, 404)
    assert send(ada, "address/confirm/", {"key": key_of(link)}).status_code == 204
    forget("ada")
    [resetting] = mailbox.links()
    send(ada, "address/", {"email": "", "current_password": PASSWORD}, "put")
    assert reset(Client(), resetting).status_code == 404


def settings_for(url, monkeypatch):
    monkeypatch.setattr(os, "environ", {"SMTP_URL": url})
    monkeypatch.setattr("earmark.settings.site.PUBLIC_URL", "https://earmark.example.org")
    return runpy.run_path(sign_in.__file__)


def test_one_setting_says_how_to_send_and_encrypts_by_default(monkeypatch):
    read = settings_for("smtp://me%40x:p%2Fw@mail.example.org?from=earmark+team@example.org", monkeypatch)
    names = ["EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_PORT", "EMAIL_USE_TLS", "DEFAULT_FROM_EMAIL"]
    assert [read[name] for name in names] == ["me@x", "p/w", 587, True, "earmark+team@example.org"]
    for wrong in ("mail.example.org", "smtp://mail.example.org", "smtp://mail:port?from=a@example.org"):
        with pytest.raises(SystemExit, match="SMTP_URL must"):
            settings_for(wrong, monkeypatch)
