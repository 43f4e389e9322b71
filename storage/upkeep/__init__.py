"""Looking after a database: migrating, backups, checks, forgetting and sweeps."""
