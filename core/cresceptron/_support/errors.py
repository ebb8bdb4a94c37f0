"""The one exception that callers need to catch."""


class CresceptronError(Exception):
    """Something that the user can mend. The message is one line that names the cause."""
