"""Each operation, as one typed function and the class that it returns. Commands call these."""
