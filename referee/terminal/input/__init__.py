"""Reading the referee's keys: the line editor, menus and prompts."""
