"""The table companion: an HTTP API, and pages that are drawn on the server."""
