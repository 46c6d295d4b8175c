"""Playing either game at a prompt."""
