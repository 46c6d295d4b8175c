"""Research on bot strength in Go Fish."""
