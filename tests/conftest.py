import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
