"""Gold, qualification, review and the inbox."""
