"""Writes what follows from an input, in one transaction under the lease's fence."""

from collections.abc import Sequence
from dataclasses import dataclass

from flows.definition.limits import LIMITS
from flows.definition.values import JsonObject, dump
from flows.engine.inputs import INPUT, Start
from flows.engine.journal import Progress
from flows.engine.state import State
from flows.models.database import rows
from flows.runtime import tasks
from flows.runtime.errors import LeaseLostError
from flows.runtime.lease import Entry, Lease, expiry, inbox_of

_NOT_OF_THE_MESSAGE = ("seq", "type", "step", "flow")
_ROWS_A_STATEMENT = 200


@dataclass(frozen=True)
class Change:
    entry: Entry
    from_inbox: bool
    progress: Progress
    turn: str
    status: str


def message_of(event: JsonObject) -> JsonObject:
    return {name: value for name, value in event.items() if name not in _NOT_OF_THE_MESSAGE}


def idle_until(state: State) -> float | None:
    """When it ends for want of a word. With a task or a timer open, it does not."""
    return None if state.outcome or state.tasks or state.next_timer else state.active_at + LIMITS.idle_days * 86_400


def _wake_at(state: State) -> float | None:
    return state.next_timer[0] if state.next_timer else idle_until(state)


def commit(lease: Lease, change: Change) -> list[Entry] | None:
    """Returns the inbox, or None when the conversation is at rest and the lease has been given up."""
    state, input, resting = change.progress.state, change.entry.input, change.status != "running"
    owner, wake_at = ("", _wake_at(state)) if resting else (lease.owner, expiry())
    values = (
        change.status,
        change.turn,
        state.seq,
        state.dump(),
        input.at,
        owner,
        wake_at,
        lease.conversation,
        lease.fence,
    )
    if isinstance(input, Start):
        columns = "status, turn, seq, state, updated_at, owner, wake_at, id, fence"
        fixed = (lease.flow_key, lease.version, lease.preview, lease.author_plays_model, input.at)
        _insert(
            f"conversation ({columns}, flow_key, version_id, preview, author_plays_model, created_at)", [values + fixed]
        )
    elif not rows(
        "UPDATE flows_conversation SET status = %s, turn = %s, seq = %s, state = %s, updated_at = %s, owner = %s,"
        " wake_at = %s WHERE id = %s AND fence = %s AND seq = %s RETURNING id",
        *values,
        lease.state.seq,
    ):
        raise LeaseLostError
    _append(lease.conversation, change)
    tasks.follow(lease.conversation, change.progress.events, input.at, notify=not lease.preview)
    if not resting:
        return [entry for entry in lease.inbox if entry is not change.entry]
    return _keep_for_inbox(lease)


def release(lease: Lease) -> list[Entry] | None:
    """Give up the lease of a conversation at rest, unless something has come into its inbox."""
    sql = "UPDATE flows_conversation SET owner = '', wake_at = %s WHERE id = %s AND fence = %s RETURNING id"
    if not rows(sql, _wake_at(lease.state), lease.conversation, lease.fence):
        raise LeaseLostError
    return _keep_for_inbox(lease)


def _keep_for_inbox(lease: Lease) -> list[Entry] | None:
    # The row is locked by now, so nothing can be accepted between this look and the commit.
    if inbox := inbox_of(lease.conversation):
        sql = "UPDATE flows_conversation SET owner = %s, wake_at = %s WHERE id = %s"
        rows(sql, lease.owner, expiry(), lease.conversation)
    return inbox or None


def _append(conversation: str, change: Change) -> None:
    progress, input = change.progress, INPUT.dump_json(change.entry.input).decode()
    _insert(
        "record (conversation_id, seq, input, events)",
        [(conversation, progress.state.seq, input, dump(progress.events))],
    )
    _insert(
        "message (conversation_id, turn, seq, body)",
        [(conversation, change.turn, event["seq"], dump(message_of(event))) for event in progress.messages],
    )
    _insert(
        "historyitem (conversation_id, strand, position, body)",
        [(conversation, item.strand, item.position, dump(item.body)) for item in progress.history],
    )
    if change.from_inbox:
        rows(
            "DELETE FROM flows_inboxitem WHERE conversation_id = %s AND ticket = %s", conversation, change.entry.ticket
        )


def _insert(table: str, new: Sequence[tuple[object, ...]]) -> None:
    for start in range(0, len(new), _ROWS_A_STATEMENT):
        part = new[start : start + _ROWS_A_STATEMENT]
        marks = ", ".join([f"({', '.join(['%s'] * len(part[0]))})"] * len(part))
        rows(f"INSERT INTO flows_{table} VALUES {marks}", *(value for row in part for value in row))
