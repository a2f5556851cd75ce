"""Reads the files of Tiller's Napoleonic and Civil War Battles. Each module is named for a file's ending."""
