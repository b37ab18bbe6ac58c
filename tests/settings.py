"""The product's settings over a throwaway data folder. `DATABASE_URL` and `REDIS_URL` are honoured."""

import atexit
import os
import shutil
import tempfile

os.environ["TRIAGEM_HOME"] = tempfile.mkdtemp(prefix="triagem-tests-")
atexit.register(shutil.rmtree, os.environ["TRIAGEM_HOME"], ignore_errors=True)

from webapp.settings import *  # noqa: F403
from webapp.settings import DATABASES, HOME

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in-memory SQLite locks differently and would hide how threads really contend.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
