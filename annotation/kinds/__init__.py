"""Kinds of task. Each is one module here, one line in `registry`, and one JavaScript module."""
