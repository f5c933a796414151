"""The browser runtime, and the builder that writes the static site."""
