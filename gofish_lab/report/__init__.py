"""Tables, figures and HTML, made from results alone."""
