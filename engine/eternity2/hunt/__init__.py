"""The hunt for high scores: schedules and restarts over the one search engine."""
