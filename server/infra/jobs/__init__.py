"""Background work: django-tasks tasks on named queues. `server.run.worker` runs them."""
