"""The errors that reach people. Each message says what is wrong, where, and how to mend it."""


class DixitError(Exception):
    """The work was refused or failed."""

    exit_status = 1


class UsageError(DixitError):
    """The command line itself is wrong."""

    exit_status = 2
