"""Putting results on a terminal: layout, printing, scrolling and QR codes."""
