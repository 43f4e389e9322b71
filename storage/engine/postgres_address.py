"""Reading a PostgreSQL address as hosted databases hand it out, with libpq's options.

asyncpg knows only some of those options, and would send the others to the server as settings.
"""

import re
import socket
import ssl
import sys
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from storage.engine.database import PATIENCE
from storage.errors import StorageError

_TLS_DETAILS = {
    "sslcert",
    "sslkey",
    "sslpassword",
    "sslcrl",
    "ssl_min_protocol_version",
    "ssl_max_protocol_version",
}
_FOR_ASYNCPG = _TLS_DETAILS | {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslmode", "sslrootcert", "sslnegotiation", "target_session_attrs", "krbsrvname", "gsslib"),
    *("application_name", "options", "search_path"),
}
# None of these protects anything, and asyncpg always speaks UTF-8.
_IGNORED = {
    "client_encoding",
    "fallback_application_name",
    "load_balance_hosts",
    "sslcompression",
    "sslsni",
}
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPALIVE" if sys.platform == "darwin" else "TCP_KEEPIDLE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


@dataclass(frozen=True)
class Address:
    """An address, split into what asyncpg reads for itself and what Tenfold sees to."""

    dsn: str = field(repr=False)
    timeout: int
    tls: ssl.SSLContext | None
    """Given when the server is verified against the system's certificates."""
    keepalives: bool
    tcp_options: dict[str, int]
    wants_channel_binding: bool

    def tune(self, connected: socket.socket) -> None:
        """As in libpq, an option that this system or kind of socket lacks has no effect."""
        with suppress(OSError):
            connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, self.keepalives)
        for name, value in self.tcp_options.items():
            if value and hasattr(socket, name):
                with suppress(OSError):
                    connected.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def parse(text: str) -> Address:
    url = _url(text)
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    timeout = _number(options, "connect_timeout", 0) or PATIENCE
    keepalives = bool(_number(options, "keepalives", 1))
    tcp_options = {known: _number(options, name, 0) for name, known in _TCP_OPTIONS.items()}
    _choice(options, "gssencmode", "disable", "prefer")
    if _choice(options, "ssl", "true"):
        options.setdefault("sslmode", "require")

    # Channel binding proves who the server is, and asyncpg lacks it. A certificate proves it too.
    binding = _choice(options, "channel_binding", "disable", "prefer", "require") == "require"
    if binding:
        options["sslmode"] = "verify-full"
        options.setdefault("sslrootcert", "system")
    tls = _system_tls(options) if options.get("sslrootcert") == "system" else None

    if unknown := sorted(options.keys() - _FOR_ASYNCPG - _IGNORED):
        raise StorageError(
            f"Tenfold does not support the option {', '.join(unknown)} in TENFOLD_DATABASE_URL. "
            "Check its spelling, or remove it"
        )
    passed_on = {name: value for name, value in options.items() if name in _FOR_ASYNCPG}
    dsn = url.set(drivername="postgresql", query=passed_on).render_as_string(hide_password=False)
    return Address(dsn, timeout, tls, keepalives, tcp_options, binding)


def _url(text: str) -> URL:
    with suppress(ArgumentError, ValueError):
        url = make_url(text)
        # After a bare @, the rest of a password would pass for a host or an option, and be shown.
        is_whole = not re.search(r"://[^:/]*:[^@]*@[^?]*@|://[^:/]*:[^@]*@[^/]*\?.*@", text)
        if url.get_backend_name() in ("postgresql", "postgres") and is_whole:
            return url
    raise StorageError(
        "TENFOLD_DATABASE_URL must look like postgresql://user:password@host/database. "
        "Write an @ in the password as %40"
    )


def _number(options: dict[str, str], name: str, default: int) -> int:
    text = options.pop(name, str(default))
    if not re.fullmatch(r"\d{1,9}", text):
        raise StorageError(f"{name} in TENFOLD_DATABASE_URL must be a whole number")
    return int(text)


def _choice(options: dict[str, str], name: str, *supported: str) -> str | None:
    value = options.pop(name, None)
    if value is not None and value not in supported:
        raise StorageError(f"{name} in TENFOLD_DATABASE_URL must be {' or '.join(supported)}")
    return value


def _system_tls(options: dict[str, str]) -> ssl.SSLContext:
    # asyncpg would ignore these beside a ready-made context.
    if details := sorted(options.keys() & _TLS_DETAILS):
        raise StorageError(
            f"{details[0]} in TENFOLD_DATABASE_URL needs the server's root certificate too. "
            "Add sslrootcert=FILE"
        )
    del options["sslrootcert"]
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])  # for sslnegotiation=direct
    return context
