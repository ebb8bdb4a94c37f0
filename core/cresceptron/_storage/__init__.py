"""The project file, and merging the changes of two writers."""
