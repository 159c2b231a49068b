"""Guessing the translations of words that the table lacks."""
