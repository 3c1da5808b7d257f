import os

import pytest


@pytest.fixture(autouse=True)
def clean_folder(tmp_path, monkeypatch):
    """No key, proxy, .env or deskwork.toml of the developer's takes part."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_BASE_URL", "_PROXY")):
            monkeypatch.delenv(name)
