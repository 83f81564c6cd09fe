"""A signed-in caller of Earmark's API, on the HTTP client that the peer is measured with."""

import time
from collections.abc import Callable
from secrets import token_hex
from typing import Any

import requests

POLL_SECONDS = 0.05
# Asking more often would slow the job, which shares the cores with the asking.
JOB_POLL_SECONDS = 0.1
PATIENCE_SECONDS = 150


class Failed(SystemExit):
    """The work was not done, or done wrong, so its figures would mean nothing."""


def require(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failed(f"{what}: found {found}, not {wanted}.")


def wait_until(holds: Callable[[], object], what: str, pause: float = POLL_SECONDS) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise Failed(f"Waited {PATIENCE_SECONDS} s for {what}.")
        time.sleep(pause)


def direct_session() -> requests.Session:
    session = requests.Session()
    # Otherwise a proxy in the environment would get the requests.
    session.trust_env = False
    return session


def answers(url: str) -> bool:
    try:
        return direct_session().get(url, timeout=PATIENCE_SECONDS).ok
    except requests.ConnectionError:
        return False


class Member:
    """Signs in with cookies, as a browser and the peer's annotators do."""

    def __init__(self, address: str, link: str, name: str | None = None) -> None:
        """By a sign-in link, or by an invitation and the name to take."""
        self.address, self.session = address, direct_session()
        if name:
            self.post("invitations/accept/", key=link.split("/")[-2], username=name, password=token_hex())
        else:
            self.session.get(link, allow_redirects=False, timeout=PATIENCE_SECONDS).raise_for_status()
        self.session.headers["X-CSRFToken"] = self.session.cookies["csrftoken"]

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        url = f"{self.address}/api/v1/{path}"
        response = self.session.request(method, url, timeout=PATIENCE_SECONDS, **options)
        if not response.ok:
            raise Failed(f"{method} {path} gave {response.status_code}: {response.text[:300]}")
        return response

    def get(self, path: str) -> Any:
        return self.call("GET", path).json()

    def post(self, path: str, **body: Any) -> Any:
        return self.call("POST", path, json=body).json()

    def rows(self, path: str, **filters: object) -> list[Any]:
        """Every page of a list."""
        rows, page, more = [], 0, True
        while more:
            page += 1
            listing = self.call("GET", path, params={**filters, "page": page, "page_size": 1000}).json()
            rows += listing["results"]
            more = listing["next"]
        return rows

    def add_annotator(self, project: str, name: str) -> "Member":
        return Member(
            self.address, self.post(f"projects/{project}/invitations/", recipient=name)["link"], name
        )

    def wait_for_job(self, job_id: int) -> Any:
        """Its result."""
        path = f"jobs/{job_id}/"
        wait_until(lambda: self.get(path)["finished_at"], f"job {job_id}", JOB_POLL_SECONDS)
        job = self.get(path)
        if job["status"] != "succeeded":
            raise Failed(f"{job['title']}: {job['status']}. {job['error']}")
        return job["result"]
