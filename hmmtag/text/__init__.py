"""Text as arrays: lines, character classes, spans, tokenising and user dictionaries."""
