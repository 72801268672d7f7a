"""CIV: Carta Impera Victoria, a card game by Rémi Amy, published by Ludonaute."""
