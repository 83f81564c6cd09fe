"""Refusals that a person can act on. Commands print the sentence; the API maps it to a status."""


class Refused(Exception):
    """Bad input or a broken rule. `field` names the input at fault, where there is one."""

    status = 400
    code = "invalid"

    def __init__(self, message: str, *, field: str | None = None, code: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.code = code or self.code


class Forbidden(Refused):
    """The caller is a member, but their role does not allow it."""

    status = 403
    code = "forbidden"


class NotFound(Refused):
    """It does not exist, or it is not the caller's: the two must look the same."""

    status = 404
    code = "not_found"


class Conflict(Refused):
    """Valid input that the current state does not allow."""

    status = 409
    code = "conflict"
