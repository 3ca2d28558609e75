from django.db import transaction

from flows.actions.drafts import get_flow
from flows.definition.flow import Flow as FlowDefinition
from flows.definition.problems import InvalidError, Problem
from flows.definition.validation import inspect
from flows.definition.values import load
from flows.engine.step import Step
from flows.models import Flow, Version
from flows.models.audit import Actor, audit
from flows.steps import step_types


def _published_subflows(flow: FlowDefinition[Step]) -> dict[str, int | None]:
    used = {key for step in flow.steps.values() for key in step.flows_used()}
    return dict(Flow.objects.filter(key__in=used - {flow.header.key}).values_list("key", "published"))


def missing_flows(flow: FlowDefinition[Step]) -> list[Problem]:
    """Warnings for the editor, about flows that this one uses and that do not exist."""
    known = {flow.header.key, *_published_subflows(flow)}
    return [
        step.warning("flow", f"there is no flow `{key}`")
        for step in flow.steps.values()
        for key in step.flows_used().keys() - known
    ]


@transaction.atomic
def publish(actor: Actor, key: str) -> Flow:
    """Make the draft the version that new conversations start on. Raises InvalidError."""
    flow = get_flow(key, lock=True)
    report = inspect(load(flow.draft), step_types())
    published, problems, subflows = _published_subflows(report.flow), report.errors, {}
    for step in report.flow.steps.values():
        for used, is_pinned in step.flows_used().items():
            if is_pinned and used != key:
                subflows[used] = published.get(used)
                if not subflows[used]:
                    cause = f"publish `{used}` first" if used in published else f"there is no flow `{used}`"
                    problems.append(step.error("flow", cause))
    if problems:
        raise InvalidError("The flow cannot be published.", problems)
    number = Version.objects.filter(key=key, number__isnull=False).count() + 1
    flow.published = Version.objects.create(
        key=key, number=number, document=flow.draft, digest=flow.digest, subflows=subflows
    )
    flow.save(update_fields=["published"])
    audit(actor, "flow.published", key, name=flow.name, version=number)
    return flow
