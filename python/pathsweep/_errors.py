"""The exceptions."""


class InputError(ValueError):
    """The grid, the rules or an option is at fault. The message says what to do about it."""

    __module__ = "pathsweep"


class NoPathError(ValueError):
    """The grid and the rules are sound, but no path obeys them. The message names the cause."""

    __module__ = "pathsweep"


class KeywordError(InputError, TypeError):
    """An unknown keyword: bad input, and a `TypeError` as it is everywhere else in Python."""
