"""Where generated data is kept between runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    moved = os.environ.get("DESKWORK_CACHE")
    return Path(moved).expanduser().absolute() if moved else user_cache_path("deskwork")
