import os

import pytest

from deskwork.config.cache import cache_folder
from deskwork.config.errors import UsageError
from deskwork.config.settings import load_settings

TOML = 'format = 1\n[models."qwen3.5"]\nmodel = "vllm/通义"\n[harnesses.mine]\ncommand = ["run"]\n'


def test_both_files_are_optional(tmp_path):
    (tmp_path / ".env").mkdir()
    settings = load_settings(tmp_path)
    assert (settings.models, settings.environ) == ({}, dict(os.environ))


def test_the_real_environment_wins_and_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("DW_REAL", "real")
    (tmp_path / ".env").write_text("DW_REAL=saved\nDW_SAVED=${DW_REAL}-secret\n")
    settings = load_settings(tmp_path)
    assert (settings.environ["DW_REAL"], settings.environ["DW_SAVED"]) == ("real", "real-secret")
    assert "DW_SAVED" not in os.environ
    assert "secret" not in repr(settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    (tmp_path / "deskwork.toml").write_text(TOML, encoding, newline=newline)
    (tmp_path / ".env").write_text("DW_A=ключ\nDW_B=2\n", encoding, newline=newline)
    settings = load_settings(tmp_path)
    assert (settings.models["qwen3.5"].model, settings.harnesses) == (
        "vllm/通义",
        {"mine": {"command": ["run"]}},
    )
    assert (settings.environ["DW_A"], settings.environ["DW_B"]) == ("ключ", "2")


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("export DW_A='a b'", "a b"),
        ('  DW_A = "a#b"  # note', "a#b"),
        ("DW_A=a=b  ", "a=b"),
        ("set DW_A=a", "a"),
        ('$env:DW_A = "a"', "a"),
        (r'DW_A="C:\tools\new\ca.pem"', r"C:\tools\new\ca.pem"),
    ],
)
def test_variables_as_people_write_them(tmp_path, line, value):
    (tmp_path / ".env").write_text(line)
    assert load_settings(tmp_path).environ["DW_A"] == value


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("deskwork.toml", b"format = 2\nnovel = 1", "format 2.*Upgrade"),
        ("deskwork.toml", b"[model.a]", "model is not a setting. Did you mean models"),
        ("deskwork.toml", b"[models.a]\ntemprature = 1", "models.a.temprature .* Did you mean temperature"),
        ("deskwork.toml", b"[models.a]\napi_key = 'secret'", "Did you mean api_key_env"),
        (
            "deskwork.toml",
            b"[models.a]\nprices = {inptu = 1, output = 1}",
            "prices.inptu .* Did you mean input",
        ),
        ("deskwork.toml", b"[models.a]\nprices = {input = 1}", "models.a.prices.output is missing"),
        (
            "deskwork.toml",
            b"[models.a]\nmax_tokens = 'secret'",
            "models.a.max_tokens should be a valid integer",
        ),
        ("deskwork.toml", b"[models.qwen3.5]\nvision = true", "needs quotes"),
        ("deskwork.toml", b"[models]\na = 'secret'", "models.a should be a table"),
        ("deskwork.toml", b"\n[models.a", "not valid TOML"),
        (".env", b"A=1\n\n\nB='secret\n", "line 4"),
        (".env", b"A: secret", "line 1"),
        (".env", b"A=1\nB=\xea\xeb", "line 2.*UTF-8"),
        (".env", b"A=1\n" + "B=2".encode("utf-16-le"), "one encoding"),
    ],
)
def test_a_mistake_names_the_file_and_the_place_but_no_value(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UsageError, match=message) as raised:
        load_settings(tmp_path)
    assert "secret" not in str(raised.value).removeprefix(str(tmp_path))
    assert str(raised.value).startswith(str(tmp_path / name))


def test_a_misspelt_table_is_not_taken_for_a_dotted_name(tmp_path):
    (tmp_path / "deskwork.toml").write_text('[models.m]\nmodel = "openai/m"\nprice = { input = 1 }')
    with pytest.raises(UsageError, match=r"Did you mean prices[a-z ]*\?$"):
        load_settings(tmp_path)


def test_the_env_file_moves_the_cache_unless_the_environment_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("DESKWORK_CACHE=saved\n")
    monkeypatch.setenv("DESKWORK_CACHE", "real")
    assert cache_folder().name == "real"
    monkeypatch.delenv("DESKWORK_CACHE")
    assert cache_folder().name == "saved"
