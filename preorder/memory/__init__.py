"""The translation memory: approved translations, which come back as they were."""
