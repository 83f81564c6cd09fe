"""The package as people install it: without the `models` extra, and away from the source."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
import requests

TREE = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip"]


def output_of(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def build_wheel(source, folder):
    output_of(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source)
    [wheel] = folder.glob("*.whl")
    return wheel


def checksums(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {file.filename: file.CRC for file in archive.infolist()}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    probe = [*PIP, "index", "versions", "hatchling", "--retries=0", "--timeout=15"]
    if subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("the package index cannot be reached, and an install downloads from it")
    return build_wheel(TREE, tmp_path_factory.mktemp("wheel"))


class Installed:
    def __init__(self, wheel, folder):
        venv.create(folder / "venv", symlinks=True)
        self.command = folder / "venv/bin/earmark"
        ours = ("DJANGO_SETTINGS_MODULE", "PYTHONPATH", "PUBLIC_URL")
        environment = {name: value for name, value in os.environ.items() if name not in ours}
        self.options = {"cwd": folder, "env": environment | {"EARMARK_HOME": str(folder / "home")}}
        install = ["install", "--no-compile", "--constraint", TREE / "constraints.txt", wheel]
        output_of(*PIP, "--python", folder / "venv", *install, **self.options)


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    return Installed(wheel, tmp_path_factory.mktemp("elsewhere"))


@pytest.fixture(scope="module")
def demo(installed):
    """The served demo's address, and a session that is signed in as its lead."""
    command = [installed.command, "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **installed.options) as server:
        try:
            link = next((line.split()[1] for line in server.stdout if line.startswith("  lead")), None)
            assert link, "The demo ended without printing the lead's link."
            with requests.Session() as lead:
                lead.trust_env = False
                lead.get(link, timeout=60).raise_for_status()
                yield link.partition("/sign-in/")[0], lead
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def release(installed, demo):
    output_of(installed.command, "release", "demo", "--out", "release", **installed.options)
    return "release"


def test_a_git_url_gives_the_same_package_as_the_tree(wheel, tmp_path):
    if not shutil.which("git"):
        pytest.skip("install git")
    repository = tmp_path / "repository"
    output_of("git", "init", repository)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    git = ["git", "--git-dir", repository / ".git", "--work-tree", TREE, *author]
    output_of(*git, "add", "--all", cwd=TREE)
    output_of(*git, "commit", "--no-verify", "--message", "The tree as it stands", cwd=TREE)

    from_git = build_wheel(f"git+{repository.as_uri()}", tmp_path / "wheel")

    assert checksums(from_git) == checksums(wheel)


def test_the_wheel_holds_every_template_and_static_file(wheel):
    files = [path for folder in ("templates", "static") for path in (TREE / "frontend" / folder).rglob("*")]
    wanted = {path.relative_to(TREE).as_posix() for path in files if path.is_file()}

    assert "frontend/templates/base.html" in wanted
    assert wanted - set(checksums(wheel)) == set()


def test_a_page_is_served_with_its_static_files(demo):
    address, lead = demo
    page = lead.get(f"{address}/projects/demo/recordings/", timeout=60)
    linked = set(re.findall(r'"/static/([^"#?]+)', page.text))

    assert page.status_code == 200
    assert {Path(name).suffix for name in linked} >= {".css", ".js"}
    assert {name: lead.get(f"{address}/static/{name}", timeout=60).content for name in linked} == {
        name: (TREE / "frontend/static" / name).read_bytes() for name in linked
    }


def test_the_demo_is_served_with_its_media(demo):
    address, lead = demo
    recordings = lead.get(f"{address}/api/v1/projects/demo/recordings/", timeout=60).json()["results"]
    served = {
        lead.get(f"{address}/api/v1/recordings/{each['id']}/media/", timeout=60).content
        for each in recordings
        if each["has_media"]
    }

    assert served == {path.read_bytes() for path in (TREE / "fixtures/media").iterdir()}


@pytest.mark.parametrize("baseline", ["longest", "textrank"])
def test_a_baseline_scores_without_the_models_extra(installed, release, baseline):
    command = [installed.command, "score", baseline, release, "--json"]
    scores = json.loads(output_of(*command, **installed.options))

    assert (scores["system"], list(scores["at"])) == (baseline, ["3", "4", "5"])
    assert 0 < scores["rouge1"]["value"] < 1


def test_training_says_what_to_install(installed, release):
    command = [installed.command, "train", "vqvae", release, "--out", "run"]
    finished = subprocess.run(command, capture_output=True, text=True, **installed.options)

    assert finished.returncode == 1
    [sentence] = finished.stderr.splitlines()
    assert 'pip install ".[models]"' in sentence
