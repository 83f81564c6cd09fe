import os
from pathlib import Path

import hypothesis
import pytest

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    """The folder of public corpora and sample files, which are not part of the repository."""
    if not os.environ.get("EARMARK_SAMPLES"):
        pytest.skip("set EARMARK_SAMPLES to the folder that holds data/ and formats/")
    return Path(os.environ["EARMARK_SAMPLES"])


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI"):
        print("\nCI must skip no test.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path_factory):
    """Ids start again in each test, so the folders that are named after them must too."""
    settings.EARMARK_HOME = settings.MEDIA_ROOT = tmp_path_factory.mktemp("home")


@pytest.fixture
def team(db, tmp_path):
    from tests.cast import Team

    return Team(tmp_path)
