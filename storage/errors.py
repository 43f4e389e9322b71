"""What can go wrong in storage. No message here holds anything that a user typed."""


class StorageError(Exception):
    """The database cannot do what was asked. The message is one line for the host."""


class AlreadyHandled(Exception):
    """This interaction has been delivered before, and has had its effect."""


DAMAGED = "the database file is damaged. Put a backup in its place with `tenfold restore FILE`"
_UNWRITABLE = "the database cannot be written. Check the owner and permissions of TENFOLD_DATA"
_CAUSES = {
    "SQLITE_BUSY": "another program has locked the database. Close it",
    "SQLITE_FULL": "the disk is full. Free some space",
    "SQLITE_IOERR": "the disk failed to read or write. Check that it is whole and not full",
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
    "SQLITE_READONLY": _UNWRITABLE,
    "SQLITE_CANTOPEN": _UNWRITABLE,
    # PostgreSQL's SQLSTATE codes
    "42501": "the PostgreSQL user lacks a privilege. Make it the database's owner",
    "53100": "PostgreSQL's disk is full. Free some space",
    "55P03": "another program holds a lock in PostgreSQL. End its transaction",
}


def explain(error: BaseException) -> StorageError:
    """Name the cause by its code alone, since a driver's message can quote the data."""
    cause = getattr(error, "orig", None) or error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    for known, words in _CAUSES.items():
        if code.startswith(known):
            return StorageError(words)
    # psycopg's error for a lost connection has no code, and is not an OSError.
    if isinstance(cause, OSError) or (type(cause).__name__ == "OperationalError" and not code):
        reason = getattr(cause, "strerror", None) or type(cause).__name__
        return StorageError(
            f"the database cannot be reached ({reason}). Check TENFOLD_DATA or TENFOLD_DATABASE_URL"
        )
    return StorageError(f"the database failed with {type(cause).__name__} {code}".strip())
