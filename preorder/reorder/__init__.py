"""Preordering: putting the source's words in the target language's order."""
