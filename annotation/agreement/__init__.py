"""Agreement between annotators. The measures take plain values; `report` feeds them from the database."""
