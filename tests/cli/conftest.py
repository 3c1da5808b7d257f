import pytest

from deskwork.cli import main
from tests.runs.conftest import clean_folder as clean_folder


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = main(list(arguments))
        return status, *capsys.readouterr()

    return run
