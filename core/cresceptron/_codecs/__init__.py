"""Other tools' annotation files, and pictures of results."""
