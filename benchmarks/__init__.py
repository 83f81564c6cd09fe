"""Times Earmark beside Label Studio. The method is in docs/development.md."""
