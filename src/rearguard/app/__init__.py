"""What the app does, as plain synchronous calls. A web server can run them, and so can a browser."""
