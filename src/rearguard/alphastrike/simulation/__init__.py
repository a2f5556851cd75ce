"""Plays a scenario to its end many times, with Forced Withdrawal and without it."""
