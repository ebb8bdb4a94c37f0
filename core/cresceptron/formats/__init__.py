"""Everything between files and the engine: photos and annotations in, results and projects out."""
