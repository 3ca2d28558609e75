"""The first admin."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from designer.models import Role, User
from flows.definition.problems import InvalidError, Problem


def setup_token() -> str | None:
    """Proves that one can read the server's output. It is void once there is a user."""
    return None if User.objects.exists() else salted_hmac("patchbay.setup", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_admin(token: str, username: str, password: str) -> User:
    expected = setup_token()
    if expected is None:
        raise InvalidError("This link has been used. Sign in instead.")
    if not constant_time_compare(token, expected):
        raise InvalidError("This link is not valid. Open the one that the server printed when it started.")
    user = User(username=username, role=Role.ADMIN)
    user.set_password(password)
    try:
        user.clean_fields(exclude=["groups"])
        validate_password(password, user)
    except ValidationError as error:
        by_field = error.message_dict if hasattr(error, "error_dict") else {"password": error.messages}
        problems = [Problem(None, field, " ".join(messages)) for field, messages in by_field.items()]
        raise InvalidError("The account cannot be made.", problems) from None
    user.save()
    return user
