"""What every stage shares: samples, glyphs, options, polylines, the cache, threads, progress and errors."""
