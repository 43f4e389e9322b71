"""Addresses as hosted databases hand them out."""

import asyncio
import socket
import sys
from contextlib import aclosing, asynccontextmanager, suppress

import pytest
from sqlalchemy import make_url, text

from storage.engine.postgres import Postgres
from storage.engine.postgres_address import Address
from storage.errors import StorageError
from tests.certificates import self_signed
from tests.databases import POSTGRES, needs_postgres


async def ask(url, question=lambda tx: tx.value(text("SELECT 1"))):
    async with aclosing(Postgres(url)) as database:
        return await database.read(question)


@asynccontextmanager
async def behind_tls(context):
    """The address of the scratch server, by way of a listener that speaks TLS as it would."""
    url = make_url(POSTGRES)

    async def carry(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        await reader.readexactly(8)  # the request for TLS
        writer.write(b"S")
        with suppress(OSError):
            await writer.start_tls(context)
            answers, questions = await asyncio.open_connection(url.host, url.port)
            await asyncio.gather(carry(reader, questions), carry(answers, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        near = url.set(host="127.0.0.1", port=server.sockets[0].getsockname()[1])
        yield near.render_as_string(hide_password=False)


@pytest.mark.parametrize("option", ["sslmod", "ssl", "autocommit"])
def test_an_unknown_option_is_named(option):
    with pytest.raises(StorageError, match=f"option {option} in"):
        Address(f"postgresql://me:pw@127.0.0.1/db?{option}=require")


@pytest.mark.parametrize("password", ["a@HUSH", "a@b?HUSH=c"])
def test_a_password_with_a_bare_at_sign_is_not_shown(password):
    with pytest.raises(StorageError, match="%40") as refusal:
        Address(f"postgresql://me:{password}@127.0.0.1/db")
    assert "HUSH" not in str(refusal.value)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (
            "postgres://me@there:pw@127.0.0.1/db?connect_timeout=25",
            {"user": "me@there", "password": "pw", "host": "127.0.0.1", "connect_timeout": "25"},
        ),
        (
            "postgresql+asyncpg://me:a/b%25%40@[::1]:5/db?ssl=true&database=other",
            {"password": "a/b%@", "host": "::1", "port": "5", "dbname": "db", "sslmode": "require"},
        ),
        ("postgresql://%2Fsockets?database=db", {"host": "/sockets", "dbname": "db"}),
        ("postgresql:///db?host=a:1,[::1]:2", {"host": "a,::1", "port": "1,2"}),
        ("postgresql:///db?host=a,b&port=1,2", {"host": "a,b", "port": "1,2"}),
        ("postgresql://a/db?sslmode=verify_ca", {"sslmode": "verify-ca"}),
        ("postgresql://a/db?connect_timeout=0", {"connect_timeout": "10"}),
    ],
)
def test_the_spellings_of_other_drivers_are_read(url, expected):
    assert expected.items() <= Address(url).options.items()


@needs_postgres
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's socket options")
async def test_libpqs_options_take_effect():
    def look(tx):
        tcp = (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT)
        settings = ("application_name", "work_mem", "search_path")
        with socket.fromfd(tx.driver.fileno(), socket.AF_INET, socket.SOCK_STREAM) as line:
            return (
                line.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE),
                *(line.getsockopt(socket.IPPROTO_TCP, name) for name in tcp),
                *(tx.value(text(f"SHOW {name}")) for name in settings),
            )

    options = (
        "channel_binding=prefer&connect_timeout=15&gssencmode=disable&client_encoding=latin1"
        "&keepalives=1&keepalives_idle=31&keepalives_interval=11&keepalives_count=4"
        "&tcp_user_timeout=9000&target_session_attrs=read-write&sslsni=1"
        "&application_name=dice&options=-c%20work_mem%3D7MB&search_path=a,%20public"
    )
    assert await ask(f"{POSTGRES}?{options}", look) == (1, 31, 11, 4, "dice", "7MB", "a, public")


@needs_postgres
async def test_channel_binding_is_replaced_by_verifying_the_server(tmp_path, monkeypatch):
    certificate, context = self_signed(tmp_path)
    async with behind_tls(context) as url:
        bound = f"{url}?sslmode=require&channel_binding=require"
        assert await ask(f"{url}?sslmode=require") == 1
        with pytest.raises(StorageError, match=r"could not be verified.*channel_binding"):
            await ask(bound)
        assert await ask(f"{bound}&sslrootcert={certificate}") == 1
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert await ask(bound) == await ask(f"{url}?sslrootcert=system") == 1


@needs_postgres
async def test_a_trusted_certificate_for_another_host_is_refused(tmp_path, monkeypatch):
    certificate, context = self_signed(tmp_path, "127.0.0.2")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    async with behind_tls(context) as url:
        for root in ("system", certificate):
            with pytest.raises(StorageError, match="mismatch"):
                await ask(f"{url}?channel_binding=require&sslrootcert={root}")


@needs_postgres
@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("channel_binding=require", "offers no TLS"),
        ("sslmode=sure", "wrong value.*sslmode"),
        ("sslmode=require?password=HUSH", "wrong value"),
        ("channel_binding=requir", "wrong value.*channel_binding"),
        ("connect_timeout=soon", "wrong value.*connect_timeout"),
        ("require_auth=scram-sha-256", "did not complete authentication"),
        ("gssencmode=require", "GSSAPI|gssencmode"),
        ("sslkey=nowhere.key", "does not exist"),
        ("options=-c%20no_such%3D1", "does not know a setting"),
    ],
)
async def test_a_connection_that_fails_over_an_option_says_so(option, words):
    with pytest.raises(StorageError, match=words) as failure:
        await ask(f"{POSTGRES}?{option}&password=HUSH")
    assert "HUSH" not in str(failure.value)


@needs_postgres
async def test_a_missing_root_certificate_is_named_and_a_key_may_be_readable(tmp_path):
    certificate, context = self_signed(tmp_path)
    key = certificate.with_suffix(".key")
    key.chmod(0o644)
    async with behind_tls(context) as url:
        with pytest.raises(StorageError, match="root certificate file does not exist"):
            await ask(f"{url}?sslmode=verify-full&sslrootcert=nowhere.crt")
        assert await ask(f"{url}?sslmode=require&sslcert={certificate}&sslkey={key}") == 1


@needs_postgres
async def test_an_unknown_user_is_named_as_the_cause():
    with pytest.raises(StorageError, match="does not know that user"):
        await ask(make_url(POSTGRES).set(username="nobody").render_as_string())
