"""These are the app's campaigns: their files, their routes and their pages."""
