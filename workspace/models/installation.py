from django.db import models


class SigningKey(models.Model):
    """On PostgreSQL, the one secret key of all the machines that share the database."""

    secret = models.TextField()
