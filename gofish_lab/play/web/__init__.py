"""The page for playing in a browser, and the local server behind it."""
