"""The terms on which a person is asked to approve something."""

from typing import Annotated, Literal

from pydantic import Field

from flows.definition.fields import ADVANCED, Hint, Item, SecondsTemplate, Template, Text

_FOR_OPERATORS = Hint(shown_when={"by": ["operator"]})
Assignee = Annotated[
    Template,
    Hint(widget="assignee"),
    Field(description="A user or a group. When empty, any operator may take it.", examples=["finance"]),
]


class Terms(Item):
    by: Literal["operator", "user"] = Field(
        "operator", title="Who decides", description="An operator in the inbox, or the user in the chat."
    )
    assignee: Annotated[Assignee, _FOR_OPERATORS] = ""
    expires_in: Annotated[SecondsTemplate | None, Hint(widget="seconds")] = Field(
        None, title="Expires after", description="When empty, it waits for as long as it takes."
    )
    notice: Annotated[Text, ADVANCED, _FOR_OPERATORS] = Field(
        "This needs a colleague's approval. I will write here as soon as they have decided.",
        title="Tell the user",
        description="Said when the wait begins.",
    )
