"""Answering a question about the story, with its evidence."""
