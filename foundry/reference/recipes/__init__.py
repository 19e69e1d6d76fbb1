"""How the files in ../data are made. `python -m foundry.reference.recipes` makes them all again."""
