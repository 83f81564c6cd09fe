"""Exports: a project as it stands now, as a bundle or as a table of labels."""
