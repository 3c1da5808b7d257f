import asyncio
import ssl
from base64 import b64encode

import pytest
import trustme

from deskwork.config.errors import UsageError
from deskwork.models.client import Model
from deskwork.models.errors import ModelUnavailable
from tests.model_server import ModelServer, Say
from tests.models.calling import QUESTION, TOOLS, Wire, using


@pytest.fixture(scope="module")
def private_ca(tmp_path_factory):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    bundle = tmp_path_factory.mktemp("ca") / "company.pem"
    authority.cert_pem.write_to_path(bundle)
    return str(bundle), tls


async def pipe(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()


async def ask_by_proxy(wire, server, variable, environ=(), refuse=False):
    """The reply's text, and the head of each request that a proxy in front of `server` saw."""
    heads = []

    async def relay(reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        heads.append(head.decode())
        if refuse:
            writer.write(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        if head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            far_writer.write(head)
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer), return_exceptions=True)

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as proxy:
        address = f"http://ann:hunter2@127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with Model(wire.spec(server.url, {variable: address, **dict(environ)})) as model:
            return (await model.complete(QUESTION, TOOLS)).message.text, heads


def test_http_goes_through_the_proxy(chat):
    with ModelServer(lambda seen: Say("Hi")) as server:
        text, (head,) = asyncio.run(ask_by_proxy(chat, server, "http_proxy"))
    assert text == "Hi"
    assert head.startswith(f"POST {server.url}/chat/completions")


def test_https_is_tunnelled_and_the_proxy_never_sees_the_key(wire, private_ca):
    bundle, tls = private_ca
    with ModelServer(lambda seen: Say("Hi"), tls=tls) as server:
        text, (head,) = asyncio.run(ask_by_proxy(wire, server, "HTTPS_PROXY", {"SSL_CERT_FILE": bundle}))
    assert text == "Hi"
    assert head.startswith("CONNECT")
    assert b64encode(b"ann:hunter2").decode() in head
    assert "sk-test" not in head
    assert "proxy-authorization" not in server.requests[0].headers


def test_a_proxy_that_refuses_is_named_without_its_password(private_ca):
    with ModelServer(None, tls=private_ca[1]) as server, pytest.raises(ModelUnavailable) as raised:
        asyncio.run(ask_by_proxy(Wire(), server, "ALL_PROXY", refuse=True))
    assert "through the proxy http://127.0.0.1" in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("host", "exempt", "direct"),
    [
        ("llm.corp.test", "localhost, .corp.test", True),
        ("llm.corp.test", "*.CORP.test", True),
        ("llm.corp.test:8000", "llm.corp.test:8000", True),
        ("llm.corp.test", "*", True),
        ("10.1.2.3", "10.0.0.0/8", True),
        ("[::1]", "::1", True),
        ("notcorp.test", "corp.test", False),
        ("llm.corp.test:8000", "llm.corp.test:9000", False),
    ],
)
def test_no_proxy(host, exempt, direct):
    spec = Wire().spec(f"http://{host}/v1", {"HTTP_PROXY": "proxy.test:3128", "NO_PROXY": exempt})
    assert (spec.route.proxy is None) == direct


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_private_authority_is_trusted_only_when_named(private_ca, variable):
    bundle, tls = private_ca

    def ask(environ):
        return using(Wire().spec(server.url, environ), lambda model: model.complete(QUESTION, TOOLS))

    with ModelServer(lambda seen: Say("Hi"), tls=tls) as server:
        assert ask({variable: bundle}).message.text == "Hi"
        with pytest.raises(ModelUnavailable, match=r"not trusted.*SSL_CERT_FILE"):
            ask({})
        with pytest.raises(UsageError, match=f"{variable} names"):
            ask({variable: bundle + ".missing"})
