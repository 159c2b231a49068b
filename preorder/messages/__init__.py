"""What a text holds besides its words, and how that is kept through translation."""
