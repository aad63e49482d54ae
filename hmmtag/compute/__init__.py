"""Arrays, tables, processes and files: nothing here knows about language."""
