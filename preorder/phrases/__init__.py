"""Phrase extraction, scoring, the reordering model, and the table that the decoder reads."""
