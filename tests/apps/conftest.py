import pytest

from tests.apps.office import Office
from tests.apps.store_desk import StoreDesk


@pytest.fixture
def office(tmp_path, request):
    """In English, unless parametrised indirectly with a language."""
    office = Office(tmp_path, getattr(request, "param", "en"))
    yield office
    office.world.close()


@pytest.fixture
def ann(office):
    return office.staff("sales")[1]


@pytest.fixture
def bob(office):
    return office.staff("sales")[2]


@pytest.fixture
def trio(office):
    return office.staff("sales")[1:4]


@pytest.fixture
def desk(office):
    return StoreDesk(office)
