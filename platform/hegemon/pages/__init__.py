"""Pages and assets that belong to no other app."""
