"""The rules of Quantum Go Fish, over the set of worlds that are still possible."""
