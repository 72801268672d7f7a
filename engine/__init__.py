"""The bundled games, a folder each. They import the kit, as any other game does."""
