"""Withdrawal over an open table, where a unit is a round base that moves at any angle."""
