"""Connecting to a PostgreSQL address as hosted databases hand it out. libpq reads its options."""

import os
import re
import ssl
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import psycopg
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from storage.engine.database import PATIENCE
from storage.errors import StorageError

# A failure to connect has no code, only libpq's words.
_CAUSES = {
    "password authentication failed|no password supplied": "PostgreSQL refused the password",
    "role .* does not exist": "PostgreSQL does not know that user",
    "database .* does not exist": "PostgreSQL has no such database",
    "unrecognized configuration": "PostgreSQL does not know a setting in `options`",
    "does not support SSL": "PostgreSQL offers no TLS, which sslmode or channel_binding asks for",
    "does not match host name": "PostgreSQL's certificate has a host name mismatch",
    "root certificate file": (
        "the root certificate file does not exist or cannot be read. "
        "Name one with sslrootcert=FILE, or use sslrootcert=system"
    ),
    "certificate verify failed": (
        "PostgreSQL's certificate could not be verified, as sslmode or channel_binding asks. "
        "sslrootcert must be `system` or the file of your provider's root certificate"
    ),
    "invalid .*value|bad value": "an option has a wrong value",
}


class Address:
    """TENFOLD_DATABASE_URL as libpq's options, with the spellings of other drivers translated."""

    def __init__(self, text: str) -> None:
        url = _url(text)
        self.options = options = {name: each[-1] for name, each in url.normalized_query.items()}
        if database := options.pop("database", None):
            options.setdefault("dbname", database)
        parts = url.translate_connect_args(username="user", database="dbname")
        options.update({name: str(value) for name, value in parts.items()}, client_encoding="utf8")
        if url.host:
            options["host"] = unquote(url.host)  # a socket's folder
        elif re.match(r"([^:]*|.*\]):\d+(,|$)", options.get("host", "")):  # host=a:1,b:2
            listed = psycopg.conninfo.conninfo_to_dict(f"postgresql://{options['host']}")
            options.update(host=str(listed["host"]), port=str(listed["port"]))
        elif not ({"host", "hostaddr", "service"} & options.keys() or "PGHOST" in os.environ):
            options["host"] = "/var/run/postgresql,/tmp,localhost"
        if path := options.pop("search_path", None):
            escaped = re.sub(r"([\\\s])", r"\\\1", path)
            options["options"] = f"{options.get('options', '')} -c search_path={escaped}"
        if options.get("connect_timeout", "0") == "0":
            options["connect_timeout"] = str(PATIENCE)
        if options.get("ssl") == "true":
            del options["ssl"]
            options.setdefault("sslmode", "require")
        if "sslmode" in options:
            options["sslmode"] = options["sslmode"].replace("_", "-")
        # A verified certificate proves who the server is, even behind a pooler that cannot bind.
        if options.get("channel_binding") == "require":
            options.update(channel_binding="prefer", sslmode="verify-full")
            options.setdefault("sslrootcert", "system")
        if options.get("sslrootcert") == "system":
            options["sslmode"] = "verify-full"
        known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
        if unknown := sorted(options.keys() - known):
            raise StorageError(
                f"Tenfold does not support the option {', '.join(unknown)} in "
                "TENFOLD_DATABASE_URL. Check its spelling, or remove it"
            )

    def connect(self) -> psycopg.Connection:
        options: dict[str, Any] = self.options
        try:
            if options.get("sslrootcert") != "system" and "sslkey" not in options:
                return psycopg.connect(**options)
            with TemporaryDirectory() as folder:
                return psycopg.connect(**options | _tls_files(options, Path(folder)))
        except FileNotFoundError:
            raise StorageError("the sslkey in TENFOLD_DATABASE_URL does not exist") from None
        except psycopg.Error as error:
            raise StorageError(_explain(str(error))) from None


def _explain(failure: str) -> str:
    words = " ".join(failure.split("Multiple connection attempts")[0].split())
    found = (cause for known, cause in _CAUSES.items() if re.search(known, failure))
    cause = next(found, "the database cannot be reached")
    # What libpq quotes comes from the address, where a slip can put a password in any option.
    reason = re.sub(r"""["'].*""", "...", words.rpartition(" failed: ")[2])
    return f"{cause} ({reason}). Check TENFOLD_DATABASE_URL"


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


def _tls_files(options: dict[str, str], folder: Path) -> dict[str, Any]:
    """Files for libpq to read while it connects."""
    contents = {}
    if "sslkey" in options:  # libpq refuses a key that others can read, as Docker's secrets are
        contents["sslkey"] = Path(options["sslkey"]).read_bytes()
    if options.get("sslrootcert") == "system":
        # Python knows where the system's store is, and the OpenSSL inside psycopg does not.
        roots = ssl.create_default_context().get_ca_certs(binary_form=True)
        contents["sslrootcert"] = "".join(map(ssl.DER_cert_to_PEM_cert, roots)).encode()
    for name, content in contents.items():
        (folder / name).touch(0o600)
        (folder / name).write_bytes(content)
    return {name: folder / name for name, content in contents.items() if content}
