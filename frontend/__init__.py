"""Pages. They show state and call the API; no rules live here."""
