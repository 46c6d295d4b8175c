"""Learning a policy by policy gradient."""
