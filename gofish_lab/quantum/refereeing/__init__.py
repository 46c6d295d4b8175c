"""One game with named players and suits: its transcript, its verdict and its ratings."""
