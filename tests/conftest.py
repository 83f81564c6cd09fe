import os
from pathlib import Path

import hypothesis
import pytest

from tests.services import VARIABLES, new_storage

USES_A_DATABASE = {"db", "transactional_db", "live_server"}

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


def pytest_configure(config):
    config.addinivalue_line("markers", "services: needs PostgreSQL, Redis and an S3 server")
    config.addinivalue_line("markers", "database: uses a database, so CI runs it on both")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    absent = pytest.mark.skip(reason="needs PostgreSQL, Redis and S3; `make test-services` starts them")
    for item in items:
        if "bucket" in item.fixturenames:
            item.add_marker("services")
        if item.get_closest_marker("services") and not all(map(os.environ.get, VARIABLES)):
            item.add_marker(absent)
        in_this_process = USES_A_DATABASE & {*item.fixturenames} or item.get_closest_marker("django_db")
        if in_this_process or hasattr(item.module, "Home"):
            item.add_marker("database")


def pytest_sessionfinish(session):
    if hasattr(session.config, "workerinput"):
        return
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI"):
        print("\nCI must skip no test.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path_factory):
    """Ids start again in each test, so the folders that are named after them must too."""
    settings.EARMARK_HOME = settings.MEDIA_ROOT = tmp_path_factory.mktemp("home")


@pytest.fixture(autouse=True)
def schema_in_hand(request):
    """It takes a second or two, which must not fall on a request that a test is waiting for."""
    if "team" in request.fixturenames:
        from tests.schema_check import schema

        schema()


@pytest.fixture
def bucket(settings):
    """Files are stored on the S3 server."""
    from earmark.settings import storage_at

    settings.STORAGES = settings.STORAGES | {"default": storage_at(new_storage())}


@pytest.fixture
def team(db, tmp_path):
    from tests.cast import Team

    return Team(tmp_path)
