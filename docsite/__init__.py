"""Builds the manual as a site. `make docs` runs MkDocs, which calls `hooks`."""
