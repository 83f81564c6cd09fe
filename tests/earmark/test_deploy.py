"""A server as it is deployed: behind the proxy, probed, logging, and stopped."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, closing

import psutil
import pytest

from benchmarks.services import LOOPBACK, free_ports, program, running
from earmark.management.commands import serve, worker
from tests.cast import recording
from tests.served import PATIENCE_SECONDS, REPOSITORY, Caller, Home, wait_for
from tests.services import new_database

DEPLOY = REPOSITORY / "deploy"
PUBLIC = {"PUBLIC_URL": "https://earmark.example.org"}


def test_the_deploy_check_is_clean_with_only_a_public_address(tmp_path):
    with Home(tmp_path, PUBLIC) as home:
        assert "no issues" in home.run("check", "--deploy", "--fail-level", "WARNING")


def test_a_stopped_server_finishes_the_request_in_hand(tmp_path):
    with Home(tmp_path) as home:
        token = home.report("user", "lead", "--project", "streams", "--role", "lead")["token"]
        server, body = home.serve("--no-worker"), b'{"name": "Late"}'
        address = (LOOPBACK, int(server.url.rpartition(":")[2]))
        with socket.create_connection(address, PATIENCE_SECONDS) as client, client.makefile("rb") as answer:
            client.sendall(
                f"POST /api/v1/projects/ HTTP/1.1\r\nHost: {LOOPBACK}\r\nAuthorization: Token {token}\r\n"
                f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
                "Expect: 100-continue\r\n\r\n".encode()
            )
            assert b"100 Continue" in answer.readline()
            server.process.terminate()
            with pytest.raises(psutil.TimeoutExpired):
                server.process.wait(1)
            client.sendall(body)
            assert b"201 Created" in answer.read()
        assert server.process.wait(PATIENCE_SECONDS) == 0


@pytest.mark.services
def test_a_server_without_its_database_is_alive_but_not_ready_and_logs_no_secret(tmp_path):
    import psycopg2

    with new_database() as url, Home(tmp_path, {"DATABASE_URL": url, "EARMARK_LOG": "json"}) as home:
        server = home.serve("--no-worker")
        with (
            Caller(server.url) as prober,
            closing(psycopg2.connect(os.environ["TEST_DATABASE_URL"])) as admin,
        ):

            def probe():
                return [prober.get(f"{server.url}/{each}/").status_code for each in ("health", "ready")]

            prober.headers["Host"], admin.autocommit, name = "10.0.0.7", True, url.rpartition("/")[2]
            assert probe() == [200, 200]
            admin.cursor().execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            admin.cursor().execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name]
            )
            assert probe() == [200, 503]
            failed = prober.get(f"{server.url}/invitation/private-key/", headers={"Host": LOOPBACK})
            admin.cursor().execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            assert probe() == [200, 200]
        (error,) = [each for each in events(server) if "traceback" in each]
        assert (failed.status_code, error["request"]) == (503, failed.headers["X-Request-ID"])
        assert "private-key" not in server.output


def events(server):
    return [
        json.loads(line) for line in server.output.splitlines() if not line.startswith(("Earmark", "Add"))
    ]


def start_proxy(stack, folder, upstream, http_port, https_port):
    """The shipped Caddyfile, moved to loopback. For `localhost`, Caddy is its own certificate authority."""
    environment = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    environment["DOMAIN"] = "localhost"
    adapt = [program("caddy"), "adapt", "--config", DEPLOY / "Caddyfile"]
    text = subprocess.run(adapt, env=environment, check=True, capture_output=True, text=True).stdout
    text = text.replace("web:8000", upstream).replace('":443"', f'"{LOOPBACK}:{https_port}"')
    # It would wait half a minute for a server that has stopped.
    config = json.loads(re.sub(r'"try_duration":\d+', '"try_duration":1', text))
    config["apps"]["http"] |= {"http_port": http_port, "https_port": https_port}
    (folder / "caddy.json").write_text(json.dumps(config))
    authority = str(folder / "caddy/pki/authorities/local/root.crt")
    browser = stack.enter_context(Caller(f"https://localhost:{https_port}"))
    browser.verify = authority

    def ready():
        browser.get(f"{browser.url}/health/").raise_for_status()

    stack.enter_context(
        running([program("caddy"), "run", "-c", "caddy.json"], folder, ready, env=environment)
    )
    return browser


@pytest.mark.services
def test_people_work_through_the_proxy_and_neither_log_holds_a_secret(tmp_path):
    port, http_port, https_port = free_ports(3)
    variables = {"PUBLIC_URL": f"https://localhost:{https_port}", "EARMARK_LOG": "json"}
    with ExitStack() as stack:
        home = stack.enter_context(Home(tmp_path, variables))
        lead = home.report("user", "lead", "--project", "streams", "--role", "lead")
        server = home.start("serve", "--port", port)
        server.wait_to_print("Earmark is at")
        browser = start_proxy(stack, tmp_path, f"{LOOPBACK}:{port}", http_port, https_port)

        (link,) = [each for each in lead.values() if str(each).startswith(browser.url)]
        page = browser.get(link)
        assert page.headers["Strict-Transport-Security"].startswith("max-age=")
        assert {each.name: each.secure for each in browser.cookies} == {"sessionid": True, "csrftoken": True}
        browser.headers.update({"X-CSRFToken": browser.cookies["csrftoken"], "Origin": browser.url})
        upload = {"files": ("talk.jsonl", json.dumps(recording("talk")))}
        job = browser.ended(browser.call("post", "projects/streams/ingest/", files=upload)["id"])
        assert job["status"] == "succeeded"
        plain = browser.get(
            f"http://{LOOPBACK}:{http_port}/", headers={"Host": "localhost"}, allow_redirects=False
        )
        assert plain.headers["Location"].startswith("https://localhost")

        def reached_by(**headers):
            with Caller(f"http://{LOOPBACK}:{port}") as direct:
                return direct.get(
                    f"{direct.url}/sign-in/", headers=headers, allow_redirects=False
                ).status_code

        assert (reached_by(), reached_by(**{"X-Forwarded-Proto": "http"})) == (200, 301)
        wait_for(lambda: any(each.get("status") == "succeeded" for each in events(server)), "the job's line")
        (posted,) = [each for each in events(server) if each.get("method") == "POST"]
        assert (posted["route"], posted["status"], posted["user"]) == (
            "/api/v1/projects/<str:slug>/ingest/",
            202,
            1,
        )
        server.stop()
        assert browser.get(link).status_code == 502
        assert '"status":502' in (tmp_path / "caddy.log").read_text()
        logs = server.output + (tmp_path / "caddy.log").read_text()
        assert not [each for each in (link.split("/")[-2], *browser.cookies.values()) if each in logs]


@pytest.mark.services
def test_compose_accepts_its_file_and_earmark_its_commands(tmp_path):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns(".env"))
    (folder / ".env").write_text("DOMAIN=earmark.example.org\nPOSTGRES_PASSWORD=0123456789abcdef\n")
    printed = subprocess.check_output([program("docker-compose"), "config", "--format", "json"], cwd=folder)
    services = json.loads(printed)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert services["web"]["environment"].items() >= PUBLIC.items()
    default = json.loads(re.search(r"^CMD (.+)", (REPOSITORY / "Dockerfile").read_text(), re.MULTILINE)[1])

    def lanes(name, *arguments):
        command = {"serve": serve, "worker": worker}[name].Command()
        return command.create_parser("earmark", name).parse_args(arguments).lanes

    assert lanes(*services["web"]["command"]) + lanes(*services["trainer"]["command"]) == lanes(*default)
