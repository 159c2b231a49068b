"""Word classes: for the preorderers, as tags, and for class language models."""
