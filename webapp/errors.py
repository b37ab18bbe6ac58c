"""What services raise when they will not do something. The message is ready to show."""


class Refused(Exception):
    """The input is wrong."""

    status = 400


class Conflict(Refused):
    """The input is fine, but things have moved on."""

    status = 409


class TooLarge(Refused):
    """The input is past a stated limit."""

    status = 413


class Held(Conflict):
    """Someone else has it for now, so the same request may succeed later."""
