"""The font's fixed measures, in font units with y up from the baseline."""

UNITS = 1000  # to the em, and the advance of every hanzi in both directions
EM_TOP, EM_BOTTOM = 880, -120  # the ideographic em square
CENTRE = complex(UNITS, EM_TOP + EM_BOTTOM) / 2  # of that square, as x + yj

# No ink passes these. Word sets a Chinese font's lines 1.3 times their sum apart, so a larger
# sum would take two lines of its default page grid at 10.5 pt.
ASCENT, DESCENT = 900, -240
