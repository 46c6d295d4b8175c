"""Classic Go Fish: the rules, many tables at once, views and random streams."""
