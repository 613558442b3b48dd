"""The command line: argument handling and terminal output only."""
