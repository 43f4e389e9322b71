"""Addresses as hosted databases hand them out."""

import asyncio
import socket
import sys
from contextlib import aclosing, asynccontextmanager, suppress

import pytest
from sqlalchemy import make_url, text

from storage.engine import postgres_address
from storage.engine.postgres import Postgres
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


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("sslmod=require", "option sslmod in"),
        ("require_auth=scram-sha-256", "option require_auth in"),
        ("gssencmode=require", "gssencmode .* disable or prefer"),
        ("channel_binding=requir", "channel_binding .* or require"),
        ("connect_timeout=soon", "connect_timeout .* whole number"),
        ("sslrootcert=system&sslcrl=list.pem", "sslcrl .* sslrootcert=FILE"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_named(option, words):
    with pytest.raises(StorageError, match=words):
        postgres_address.parse(f"postgresql://me:pw@127.0.0.1/db?{option}")


@pytest.mark.parametrize("password", ["a@HUSH", "a@b?HUSH=c"])
def test_a_password_with_a_bare_at_sign_is_not_shown(password):
    with pytest.raises(StorageError, match="%40") as refusal:
        postgres_address.parse(f"postgresql://me:{password}@127.0.0.1/db")
    assert "HUSH" not in str(refusal.value)


def test_connect_timeout_is_kept_and_a_user_may_hold_an_at_sign():
    address = postgres_address.parse("postgres://me@there:pw@127.0.0.1/db?connect_timeout=25")
    assert (address.timeout, address.dsn) == (25, "postgresql://me%40there:pw@127.0.0.1/db")


@needs_postgres
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's socket options")
async def test_libpqs_options_take_effect():
    def look(tx):
        driver = tx.connection.connection.driver_connection
        option = driver._transport.get_extra_info("socket").getsockopt
        tcp = (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT)
        return (
            option(socket.SOL_SOCKET, socket.SO_KEEPALIVE),
            *(option(socket.IPPROTO_TCP, name) for name in tcp),
            *(tx.value(text(f"SHOW {name}")) for name in ("application_name", "work_mem")),
        )

    options = (
        "channel_binding=prefer&connect_timeout=15&gssencmode=disable&client_encoding=latin1"
        "&keepalives=1&keepalives_idle=31&keepalives_interval=11&keepalives_count=4"
        "&tcp_user_timeout=9000&target_session_attrs=read-write&sslsni=1"
        "&application_name=dice&options=-c%20work_mem%3D7MB"
    )
    assert await ask(f"{POSTGRES}?{options}", look) == (1, 31, 11, 4, "dice", "7MB")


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
        ("sslmode=verify-full&sslrootcert=nowhere.crt", "does not exist"),
        ("sslmode=sure", "wrong value"),
        ("options=-c%20no_such%3D1", "does not know a setting"),
    ],
)
async def test_a_connection_that_fails_over_an_option_says_so(option, words):
    with pytest.raises(StorageError, match=words):
        await ask(f"{POSTGRES}?{option}")
