import pytest

from tests.apps.office import Office


@pytest.fixture
def office(tmp_path, request):
    """In English, unless parametrised indirectly with a language."""
    office = Office(tmp_path, getattr(request, "param", "en"))
    yield office
    office.world.close()
