"""Routes for ingest, queues, labelling, agreement and releases."""
