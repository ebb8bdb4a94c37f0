"""Learning from a photo in which every object is known."""
