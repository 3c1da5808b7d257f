import pickle
import subprocess
import sys

import pytest

from deskwork.config.errors import UsageError
from deskwork.config.model_entry import ModelEntry
from deskwork.config.settings import Settings
from deskwork.models.messages import Usage
from deskwork.models.providers import PROVIDERS
from deskwork.models.spec import resolve_model

KEYS = {f"{provider.prefix}_API_KEY": f"sk-{provider.prefix.lower()}" for provider in PROVIDERS.values()}


def resolve(name, environ=KEYS, **entry):
    return resolve_model(name, Settings(environ=environ, models={name: ModelEntry(**entry)} if entry else {}))


def test_a_preset_knows_its_endpoint_and_key():
    spec = resolve("openrouter/qwen/qwen3-32b")
    assert (spec.endpoint, spec.key) == ("https://openrouter.ai/api/v1", "sk-openrouter")
    assert (spec.remote_name, spec.max_tools) == ("qwen/qwen3-32b", 128)
    assert pickle.loads(pickle.dumps(spec)) == spec


@pytest.mark.parametrize(
    ("provider", "given"),
    [
        ("anthropic", "http://host.test"),
        ("anthropic", "http://host.test/v1/"),
        ("anthropic", "http://host.test/v1/messages"),
        ("openai", " http://host.test/v1/chat/completions "),
        ("vllm", "http://host.test/"),
    ],
)
def test_a_base_url_as_people_give_it(provider, given):
    assert (
        resolve(f"{provider}/m", KEYS | {f"{provider.upper()}_BASE_URL": given}).endpoint
        == "http://host.test/v1"
    )


def test_a_key_is_not_needed_locally_or_for_a_dry_run():
    assert resolve("ollama/qwen3:8b", {}).key == ""
    assert resolve_model("openai/gpt-4o", Settings(), need_key=False).key == ""


def test_a_providers_key_does_not_go_to_a_tables_own_endpoint():
    assert resolve("mine", model="openai/m", base_url="http://host.test/v1").key == ""


@pytest.mark.parametrize(
    ("name", "environ", "entry", "message"),
    [
        ("openai/m", {}, {}, "needs OPENAI_API_KEY"),
        ("openai/m", {"OPENAI_API_KEY": "“sk-secret”"}, {}, "OPENAI_API_KEY holds a character"),
        ("antropic/m", KEYS, {}, "Did you mean anthropic"),
        ("gpt-4o", KEYS, {}, "PROVIDER/NAME"),
        ("openai/", KEYS, {}, "PROVIDER/NAME"),
        ("vllm/m", {"VLLM_BASE_URL": "ann:secret@host:8000"}, {}, "VLLM_BASE_URL should be a URL"),
        ("vllm/m", {"ALL_PROXY": "socks5://ann:secret@host"}, {}, "ALL_PROXY should be a URL"),
        ("openai/m", KEYS | {"OPENAI_BASE_URL": "http://ann:secret@host"}, {}, "Only one can be sent"),
        ("mine", KEYS, {"model": "qwen"}, "models.mine.model should be PROVIDER/NAME"),
        ("vllm/m", {}, {"api_key_env": "sk-secret"}, "should be the name of a variable"),
        ("vllm/m", {}, {"api_key_env": "gsk_secret"}, "should be the name of a variable"),
        ("vllm/m", {}, {"headers": {"X-Team": "${TEAM}"}}, "needs TEAM"),
        ("vllm/m", {}, {"headers": {"X-Team": "a\nsecret"}}, "headers.X-Team"),
        ("vllm/m", {}, {"extra_body": {"stream": False}}, "cannot set stream"),
    ],
)
def test_a_mistake_is_one_clear_message(name, environ, entry, message):
    with pytest.raises(UsageError, match=message) as raised:
        resolve(name, environ, **entry)
    assert "secret" not in str(raised.value)


def test_identity_is_only_what_changes_results():
    usual = resolve("vllm/m").identity()
    assert (
        resolve("vllm/m", base_url="http://host.test", prices={"input": 1, "output": 1}).identity() == usual
    )
    for change in ({"temperature": 0}, {"vision": False}, {"extra_body": {"top_k": 1}}, {"model": "vllm/n"}):
        assert resolve("vllm/m", **change).identity() != usual


def test_a_key_in_the_extra_body_is_neither_saved_nor_repeated():
    spec = resolve("vllm/m", extra_body={"auth": {"api_key": "sk-inner"}, "top_k": 1})
    assert spec.describe()["extra_body"] == {"auth": {"api_key": "[hidden]"}, "top_k": 1}
    assert spec.redact("bad sk-inner") == "bad [hidden]"
    spec = resolve("vllm/m", extra_body={"fallbacks": [{"model": "n", "api_key": "sk-listed"}]})
    assert spec.describe()["extra_body"] == {"fallbacks": [{"model": "n", "api_key": "[hidden]"}]}
    assert spec.redact("bad sk-listed") == "bad [hidden]"


def test_listed_prices_count_cache_reads_and_writes():
    usage = Usage(10_000, 1000, tokens_cached=6000, tokens_cache_written=3000, tokens_reasoning=500)
    expected = (1000 * 3 + 6000 * 0.3 + 3000 * 3.75 + 1000 * 15) / 1e6
    assert resolve("anthropic/claude-sonnet-4-5").cost(usage) == pytest.approx(expected)
    assert resolve("anthropic/claude-sonnet-4-5", prices={"input": 1, "output": 0}).cost(usage) == 0.01


@pytest.mark.parametrize(
    "name", ["openai/unheard-of", "vllm/gpt-4o", "ollama/deepseek-chat", "openai/whisper-1"]
)
def test_an_unknown_or_local_model_has_no_price(name):
    assert (resolve(name).priced, resolve(name).cost(Usage(1, 1))) == (False, None)


def test_a_compatible_server_is_priced_by_its_endpoint():
    assert resolve("openai/deepseek-chat", base_url="https://api.deepseek.com/v1").priced


def test_naming_a_model_loads_nothing_heavy():
    code = "import sys, deskwork.models.spec; print({'aiohttp', 'genai_prices'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
