"""Users, projects, roles and jobs."""
