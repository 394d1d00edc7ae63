"""The exceptions."""

from collections.abc import Sequence


class InputError(ValueError):
    """The grid, the rules or an option is at fault. The message says what to do about it."""

    __module__ = "pathsweep"
    # From the core: the message without its remedies, and the keys that those set.
    _cause: str = ""
    _keys: Sequence[str] = ()


class NoPathError(ValueError):
    """The grid and the rules are sound, but no path obeys them. The message names the cause."""

    __module__ = "pathsweep"


class KeywordError(InputError, TypeError):
    """An unknown keyword: bad input, and a `TypeError` as it is everywhere else in Python."""


class WithoutBlocked:
    """For a call that takes no `blocked`: replaces the remedy of an error that suggests it.

    `contextlib` would add a microsecond to every call.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError) and "blocked" in error._keys:
            remedy = "change it, or give a masked array that hides it"
            raise InputError(f"{error._cause}; {remedy}") from None
