"""`CresceptronError` is the one exception that callers need to catch."""


class CresceptronError(Exception):
    """Something that the user can mend. The message is one line that names the cause."""


class FileKept(CresceptronError):
    """An output was not written, since a person's own file is in its place. `overwrite` would replace it."""
