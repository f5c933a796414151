"""The compiled backend: Python writes a WebAssembly program for one plan, and a host runs it."""
