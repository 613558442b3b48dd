"""`python -m taylorcert` is the `taylorcert` command."""

from taylorcert.cli.main import main

main()
