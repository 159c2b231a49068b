"""Scores of translations, and the tables that compare systems."""
