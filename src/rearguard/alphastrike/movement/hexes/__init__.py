"""Plans and measures withdrawals over a hex map."""
