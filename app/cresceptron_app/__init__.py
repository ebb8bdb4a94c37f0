"""The two users of the engine: the commands and the console."""
