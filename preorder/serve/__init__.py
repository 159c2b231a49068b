"""A web server for saved models, with LibreTranslate's API."""
