"""The HTTP API, under /api. Each route reads a request, calls one function and gives its JSON."""
