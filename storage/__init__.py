"""Tenfold's database: the schema, transactions, and a module of queries for each thing."""
