"""The game in plain words: cards, events and rules, and the ask in a reply."""
