"""Making puzzles and playing them, free of the DOM."""
