"""One tokenizer a file, each defining `create(language, split_hyphens)`."""
