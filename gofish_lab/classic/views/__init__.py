"""What bots are shown, and the border that keeps hidden cards out of it."""
