"""How the files in ../data are made. `python -m lab.recipes` makes them all again."""
