"""Work that uses a whole project."""
