"""Moving over a table or a hex map: terrain, the way home, and the check of a player's move."""
