"""A font and a text in, pages out. `document.write` lays them out; `files` saves them."""
