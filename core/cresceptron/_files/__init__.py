"""Opening, walking and safely writing files of any kind."""
