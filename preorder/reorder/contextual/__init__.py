"""The parser-free preorderer: a recurrent network scores word pairs for a bracketing search."""
