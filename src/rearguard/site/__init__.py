"""Writes the app as static files, which run in a browser on Pyodide with no server."""
