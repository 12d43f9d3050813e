"""Recaps: the story of a session, a season or the whole Studio."""
