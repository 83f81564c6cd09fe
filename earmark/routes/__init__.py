"""Each module here lists one area's addresses: `api` under /api/v1/, and `pages` under the root."""
