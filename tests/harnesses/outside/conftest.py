from tests.runs.conftest import clean_folder

__all__ = ["clean_folder"]
