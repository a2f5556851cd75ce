"""Napoleonic and Civil War Battles turn by turn: moving counters, and losing melees."""
