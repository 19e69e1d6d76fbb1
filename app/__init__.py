"""The front doors: the HTTP API, the web page and the command line."""
