"""From a config or a call of `match` to a plan, and from its games to estimates."""
