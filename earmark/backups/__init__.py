"""Backups: one zip file of every table and stored file, which any database and storage can be filled from."""
