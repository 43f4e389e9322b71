"""Giving a game a long history, by repeating the rolls that it has."""

import sqlite3
from contextlib import closing


def grow(path, total):
    """Double the rolls, each with its bank entry, until there are `total`."""
    with closing(sqlite3.connect(path)) as database, database:

        def columns(table):
            return [row[1] for row in database.execute(f"PRAGMA table_info({table})")][1:]

        rolls, entries = ", ".join(columns("rolls")), ", ".join(columns("bank_entries"))
        while (have := database.execute("SELECT max(id) FROM rolls").fetchone()[0]) < total:
            more = min(have, total - have)
            database.execute(
                f"INSERT INTO rolls ({rolls}) SELECT {rolls.replace('number', 'id + ?')} "
                "FROM rolls WHERE id <= ? ORDER BY id",
                [have, more],
            )
            moved = entries.replace("roll_id", "roll_id + ?")
            database.execute(
                f"INSERT INTO bank_entries ({entries}) "
                f"SELECT {moved} FROM bank_entries WHERE roll_id <= ?",
                [have, more],
            )
        database.execute("UPDATE games SET bank = (SELECT sum(amount) FROM bank_entries)")
