"""One module for each table format, with a function `write(table) -> str`."""
