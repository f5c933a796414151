"""Work shared among processes. Native only."""
