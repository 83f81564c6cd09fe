"""`migrate` imports this package, so that an app can listen for its end."""

from django.apps import apps
from django.db.models.signals import post_migrate

from corpus.search_index import add_search_index

post_migrate.connect(add_search_index, sender=apps.get_app_config("corpus"))
