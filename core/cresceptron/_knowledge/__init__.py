"""What a project knows, and how lessons change it."""
