"""Rosters as GMs save them: `grids` reads the bytes, `reading` the toons, `casting` adds them."""
