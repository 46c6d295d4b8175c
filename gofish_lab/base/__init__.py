"""What every layer needs and no game rule touches: errors, specs, text and files."""
