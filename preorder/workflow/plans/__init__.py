"""Which jobs a config asks for: for its corpora, alignments, systems and results."""
