"""Results as tables of text, and their forms for the terminal, Markdown and LaTeX."""
