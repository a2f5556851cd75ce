"""Campaigns in the app: their files, their routes and their pages."""
