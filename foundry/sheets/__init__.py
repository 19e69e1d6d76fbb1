"""The template; photos in, clean samples out."""
