"""Views as lines of text. Nothing here works out a value."""
