from tests.cli.conftest import cli as cli
from tests.runs.conftest import clean_folder as clean_folder
