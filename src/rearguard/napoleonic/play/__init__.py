"""Plays Napoleonic and Civil War Battles turn by turn: counters move, and melees are won or lost."""
