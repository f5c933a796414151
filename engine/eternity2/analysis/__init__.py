"""Numbers about a puzzle: predicted tree sizes and exact block counts."""
