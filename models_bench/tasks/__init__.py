"""A task is one module here, with a `task.Definition` named `TASK`, and a row of `registry.TASKS`."""
