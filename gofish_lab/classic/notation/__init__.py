"""Games in words: sentences, and transcripts as one player would note them."""
