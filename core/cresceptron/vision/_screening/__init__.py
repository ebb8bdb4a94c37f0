"""The parts of the screen: cells of the photo, templates of the examples, and where they meet."""
