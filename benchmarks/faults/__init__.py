"""Earmark under faults and under a crowd. docs/reliability.md has the method and the results."""
