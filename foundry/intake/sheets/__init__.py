"""Our printed sheets: their template, and reading a photo of one."""
