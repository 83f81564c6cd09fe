"""The product's settings, in a data folder that lasts for one run. Beside tests.services, on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["EARMARK_HOME"] = tempfile.mkdtemp(prefix="earmark-tests-")
atexit.register(shutil.rmtree, os.environ["EARMARK_HOME"], ignore_errors=True)
# Tests never touch the services of an installation, and boto3 never asks a metadata server for keys.
for variable in ("DATABASE_URL", "BROKER_URL", "STORAGE_URL", "TRAINING_DEVICES", "EARMARK_LOG"):
    os.environ.pop(variable, None)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

from earmark.settings import *  # noqa: F403
from earmark.settings import DATABASES, EARMARK_HOME, MIDDLEWARE, database_at

MIDDLEWARE = [*MIDDLEWARE, "tests.schema_check.check_answers"]

if url := os.environ.get("TEST_DATABASE_URL"):
    # A test server's threads would otherwise keep their connections after they end.
    DATABASES["default"] = database_at(url) | {"CONN_MAX_AGE": 0, "TEST": {"NAME": f"tests_{os.getpid()}"}}
else:
    # A file, not memory, so that threads lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": EARMARK_HOME / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
