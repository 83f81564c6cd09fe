"""Settings, root URLs, the Celery app and the `earmark` command."""

__version__ = "0.1.0"
