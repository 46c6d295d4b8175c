"""The memory bots: from `random`, which recalls nothing, to `sharp`, which recalls all."""
