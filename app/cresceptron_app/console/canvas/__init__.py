"""The photo and the fovea on the screen, and what the mouse does on them."""
