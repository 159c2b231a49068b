"""Word aligners, symmetrization, and scoring against gold links."""
