"""Games as one player would note them: the table in text, and transcripts."""
