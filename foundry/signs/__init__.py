"""Everything that text needs besides hanzi: letters, digits, punctuation and other signs."""
