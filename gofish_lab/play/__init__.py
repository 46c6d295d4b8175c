"""Single games: replays, and a person at the table."""
