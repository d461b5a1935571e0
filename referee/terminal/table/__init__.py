"""The guided table, which runs a whole night from one screen."""
