"""A pretrained encoder that learns word order, and teaches it to the contextual preorderer."""
