"""Results as charts, and how Matplotlib draws those."""
