"""A database backend under which code that is right on SQLite is right on PostgreSQL."""
