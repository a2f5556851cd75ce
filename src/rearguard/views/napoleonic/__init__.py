"""Shows Napoleonic and Civil War Battles as text, as JSON and as pictures."""
