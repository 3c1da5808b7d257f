from tests.runs.conftest import clean_folder as clean_folder
