"""Files, printed sheets, free pages, single pictures and pen paths in; samples out."""
