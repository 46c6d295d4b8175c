"""A person at the table: the game in progress, saves and their record."""
