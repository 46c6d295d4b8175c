"""What can be worked out about hidden cards from the public log and one's own hand."""
