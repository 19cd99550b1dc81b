"""What goes wrong in reading a message."""


class DecodeError(ValueError):
    """The bits are not a message of this code: cut short, left over or unassigned."""


class LimitError(DecodeError):
    """The work would pass `limit`, the budget of steps, symbols and integer bits."""
