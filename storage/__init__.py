"""The tables and every query. Queries take a connection and return typed records."""
