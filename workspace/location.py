"""Where the data folder is. Model code asks too, so nothing here imports Django."""

import os
from pathlib import Path

from platformdirs import user_data_path


def find_home() -> Path:
    return Path(os.environ.get("EARMARK_HOME") or user_data_path("earmark")).expanduser().resolve()
