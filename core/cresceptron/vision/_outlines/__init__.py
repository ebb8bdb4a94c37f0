"""Finding an outline in the photo, and measuring what it holds."""
