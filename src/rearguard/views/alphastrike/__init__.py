"""Shows Alpha Strike as text, as JSON and as pictures."""
