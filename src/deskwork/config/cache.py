"""Where generated data is kept between runs."""

from pathlib import Path

from platformdirs import user_cache_path

from deskwork.config.env_file import variable


def cache_folder() -> Path:
    moved = variable("DESKWORK_CACHE")
    return Path(moved).expanduser().absolute() if moved else user_cache_path("deskwork")
