"""Phrase-based machine translation with source preordering."""
