import pytest

from tests.server.serving import serving


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--allow-host", "bench.example") as started:
        yield started


@pytest.fixture
def episode(server):
    return server.open()
