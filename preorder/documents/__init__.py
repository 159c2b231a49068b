"""Translating whole files. Each format finds its units, and all else keeps its bytes."""
