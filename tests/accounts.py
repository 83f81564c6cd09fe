"""Browsers without a screen, for the tests of getting into an account."""

from django.test import Client
from rest_framework.test import APIClient

PASSWORD = "a long and unusual phrase"


def key_of(link):
    return link.split("/")[-2]


def send(browser, path, body=None, method="post"):
    return getattr(browser, method)(f"/api/v1/{path}", body or {}, content_type="application/json")


def projects_of(client):
    """None for someone who is not signed in."""
    response = client.get("/api/v1/projects/")
    return [each["slug"] for each in response.json()["results"]] if response.status_code == 200 else None


def holder_of(token):
    return APIClient(headers={"Authorization": f"Token {token}"})


def invite(lead, project="streams", status=201, **body):
    return lead.call("post", f"projects/{project}/invitations/", {"recipient": "Ada"} | body, status)


def accept(browser, link, name=None, password=PASSWORD):
    return send(browser, "invitations/accept/", {"key": key_of(link), "username": name, "password": password})


def join(lead, name, **invitation):
    """The browser of a new member, who was invited and has chosen `PASSWORD`."""
    browser = Client()
    assert accept(browser, invite(lead, **invitation)["link"], name).status_code == 200
    return browser


def sign_in(browser, name, password=PASSWORD, **request):
    return browser.post("/sign-in/", {"username": name, "password": password}, **request)


def set_password(browser, password, current=""):
    return send(browser, "password/", {"password": password, "current_password": current}, "put")


def reset(browser, link, password=PASSWORD):
    return send(browser, "password/reset/", {"key": key_of(link), "password": password})
