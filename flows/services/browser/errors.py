from flows.engine.step import StepError


class ActionError(StepError):
    """The action was not done, and the tab can go on. The message is for a model. Any other StepError ends the tab."""

    def __init__(self, message: str, kind: str = "action") -> None:
        super().__init__(kind, message)


def session_lost(cause: str) -> StepError:
    return StepError("session_lost", f"The browser session was lost: {cause}.")
