"""Results as web pages: their sentences, and the folder of files beside them."""
