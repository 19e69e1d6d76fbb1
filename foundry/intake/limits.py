"""How much one file may ask of the reader. Each limit lies well above real use."""

MAX_FILE_BYTES = 200 * 2**20  # ten colour pages scanned at 600 dpi make about half of this
MAX_PIXELS = 120_000_000  # in one picture; the largest common phone photo has 108 million
MAX_PAGES = 200  # in one PDF or TIFF; sheets for all 9574 characters make 107
MAX_FILES = 30_000  # in one ZIP or folder; a whole hand zipped by macOS has two for each character
MAX_UNZIPPED_BYTES = 2**30
MAX_ZIP_DEPTH = 2  # a ZIP of ZIPs, and no deeper
MAX_TOTAL_PIXELS = 6_000_000_000  # in all the pictures of one ZIP, PDF or TIFF

MAX_TEMPLATE_CHARACTERS = 10_000
MAX_LIST_BYTES = 2**24  # of a file of characters; a novel will do as one
MAX_PEN_STROKES = 200
MAX_PEN_POINTS = 20_000
