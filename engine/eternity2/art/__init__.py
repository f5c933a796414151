"""Our motifs, and boards drawn with them. Standard library only."""
