"""Withdrawal over a hex map."""
