"""One reader for each kind of file. Each fills a `Draft`, which becomes the file's `Content`."""
