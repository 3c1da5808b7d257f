import os
import signal
import threading
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
if threading.current_thread() is threading.main_thread():
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_cache(pytestconfig):
    """Tests keep their worlds apart from the user's, and share them among workers and runs."""
    os.environ["DESKWORK_CACHE"] = str(Path(pytestconfig.rootpath, ".pytest_cache", "deskwork"))
