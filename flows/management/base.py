"""What Patchbay's commands have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from flows.definition.problems import InvalidError
from flows.runtime.errors import ConflictError, NotFoundError

_MIGRATION_LOCK = 0x70617463


@contextmanager
def _only_migrator() -> Iterator[None]:
    if settings.EMBEDDED:
        with FileLock(settings.HOME / "migration.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])


def prepare_database() -> None:
    """Create or migrate it. Several processes may start at once."""
    with _only_migrator():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
    connection.close()


class Command(BaseCommand):
    requires_system_checks = ()
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
        except (InvalidError, NotFoundError, ConflictError) as error:
            raise CommandError(error) from None
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from None
