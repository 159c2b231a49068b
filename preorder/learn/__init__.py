"""Learning new pairs without a rebuild: linking their words, and adapting the decoder to them."""
