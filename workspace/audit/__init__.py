"""The audit log. `Endpoint` and `EarmarkCommand` write it, so a new route or command is covered as it is."""
