"""These are the app's tabs, routes and templates for Napoleonic and Civil War Battles."""
