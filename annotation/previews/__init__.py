"""What is in a recording at a glance: an extract of each clip, and its chapters."""
