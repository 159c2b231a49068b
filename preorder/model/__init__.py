"""The saved model, and translating with it."""
