"""Pieces, puzzles, boards and scores. Standard library only."""
