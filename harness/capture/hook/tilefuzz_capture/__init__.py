"""Saves the launches of the user's program, for `tilefuzz capture`."""
