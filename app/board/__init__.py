"""The canvas board."""
