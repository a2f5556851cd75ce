"""Gives the app Alpha Strike's tabs, routes and templates."""
