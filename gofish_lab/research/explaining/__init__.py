"""A bot's decisions as rows, and what each kind of decision adds to its strength."""
