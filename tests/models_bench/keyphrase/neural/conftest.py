import pytest

from tests.models_bench.keyphrase.neural.tiny_models import MODELS, tiny_settings
from tests.models_bench.releases import keyphrase_splits, write_release


@pytest.fixture(scope="session")
def lessons(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("lessons"), keyphrase_splits())


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Each model's settings for a short run."""
    pytest.importorskip("torch", reason="these models need the models extra")
    return {model: tiny_settings(model, tmp_path_factory.mktemp(model)) for model in MODELS}
