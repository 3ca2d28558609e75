from argparse import ArgumentParser
from typing import Any

from flows.actions.drafts import get_flow
from flows.definition.files import write_document
from flows.definition.values import load
from flows.management import base


class Command(base.Command):
    help = "Print a flow's draft as YAML."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("key", metavar="KEY")

    def handle(self, key: str, **options: Any) -> None:
        self.stdout.write(write_document(load(get_flow(key).draft)))
