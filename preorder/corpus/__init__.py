"""Reading, cleaning, tokenizing and casing text, and putting translations back together."""
