"""The REST API's shared parts, and the routes for projects, people and jobs."""
