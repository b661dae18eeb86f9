"""A model that a ``llama-server`` runs, at an address which the user has entered."""
