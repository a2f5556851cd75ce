"""Runs the app as a web server: FastAPI, its guards, and worker processes for heavy jobs."""
