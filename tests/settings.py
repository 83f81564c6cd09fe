"""The product's settings, in a data folder that lasts for one run of the tests."""

import atexit
import os
import shutil
import tempfile

os.environ["EARMARK_HOME"] = tempfile.mkdtemp(prefix="earmark-tests-")
atexit.register(shutil.rmtree, os.environ["EARMARK_HOME"], ignore_errors=True)

from earmark.settings import *  # noqa: F403
from earmark.settings import DATABASES, EARMARK_HOME

# A file, not memory, so that threads lock it as they do in use.
DATABASES["default"]["TEST"] = {"NAME": EARMARK_HOME / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
