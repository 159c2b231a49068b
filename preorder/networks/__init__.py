"""Trained networks as they run without PyTorch, for the parser and the preorderers."""
