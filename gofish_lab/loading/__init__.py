"""Users' code: finding it, keeping bots apart, identifying it and sending it to workers."""
