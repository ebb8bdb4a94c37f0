"""The headless commands. They never import Qt."""
