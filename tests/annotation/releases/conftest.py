import pytest

from tests.cast import command


@pytest.fixture
def released(team, tmp_path):
    """Writes a release of the team's project by the command, and gives its folder."""

    def released(*options, out="release"):
        command("release", "streams", "--out", tmp_path / out, *options)
        return tmp_path / out

    return released
