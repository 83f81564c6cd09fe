import pytest

pytest.importorskip("faster_whisper", reason="speech needs the models extra")
