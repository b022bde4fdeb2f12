"""Puts back what a test database held, so that a repeat of a call starts as the first did."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def keep_contents(connection: Any) -> Callable[[], None]:
    """Returns what restores them."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        copy = connection.Database.connect(":memory:")
        connection.connection.backup(copy)

        def copy_back() -> None:
            connection.ensure_connection()
            copy.backup(connection.connection)

        return copy_back

    rows = connection.creation.serialize_db_to_string()

    def load_again() -> None:
        management = __import__("django.core.management.color").core.management
        quietly = {"verbosity": 0, "interactive": False, "inhibit_post_migrate": True}
        management.call_command("flush", database=connection.alias, **quietly)
        connection.creation.deserialize_db_from_string(rows)
        tables = connection.introspection.table_names()
        models = sys.modules["django.apps"].apps.get_models()
        held = [model for model in models if model._meta.db_table in tables]
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(management.color.no_style(), held):
                cursor.execute(statement)

    return load_again
