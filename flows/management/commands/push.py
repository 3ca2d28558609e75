from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction

from flows.actions.drafts import save_draft
from flows.actions.publishing import publish as publish_flow
from flows.definition.files import read_file
from flows.definition.problems import InvalidError
from flows.definition.validation import inspect
from flows.management import base
from flows.models.audit import COMMAND_LINE
from flows.steps import step_types


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except InvalidError as error:
        raise CommandError(f"{path}: {error}") from None


class Command(base.Command):
    help = "Store flow files as the drafts of their keys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--publish", action="store_true", help="Publish them too, subflows before their callers.")

    def handle(self, files: list[Path], publish: bool, **options: Any) -> None:
        paths: dict[str, Path] = {}
        calls: dict[str, set[str]] = {}
        with transaction.atomic():  # one bad file stores none
            for path in dict.fromkeys(files):
                with _about(path):
                    document = read_file(path)
                    key = save_draft(COMMAND_LINE, document.get("key"), document).key
                if paths.setdefault(key, path) != path:
                    raise CommandError(f"{path}: {paths[key]} has the key `{key}` too. Give each its own.")
                steps = inspect(document, step_types()).flow.steps.values()
                calls[key] = {used for step in steps for used, pinned in step.flows_used().items() if pinned} - {key}
        for key in paths:
            self.stdout.write(f"Stored the draft of {key}.")
        if not publish:
            return
        try:
            order = [key for key in TopologicalSorter(calls).static_order() if key in paths]
        except CycleError:
            order = list(paths)
        for key in order:
            with _about(paths[key]):
                publish_flow(COMMAND_LINE, key)
            self.stdout.write(f"Published {key}.")
