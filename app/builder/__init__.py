"""Writes the static site. Runs natively, and is not shipped to the browser."""
