"""Several orders for the decoder to choose from: lattices, and Crego's patterns."""
