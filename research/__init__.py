"""A folder for each article: its text in each language, and the code and results behind its figures."""
