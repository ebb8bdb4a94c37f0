"""Files that ship with the program: the demo and the icon."""
