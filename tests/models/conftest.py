import pytest

from tests.models.calling import Wire


@pytest.fixture(params=[True, False], ids=["streamed", "whole"])
def stream(request):
    return request.param


@pytest.fixture(params=["openai", "openai-responses", "anthropic"])
def wire(request, stream):
    return Wire(request.param, stream)


@pytest.fixture
def chat(stream):
    return Wire("openai", stream)
