"""Alpha Strike in the app: its tabs, its routes and its templates."""
