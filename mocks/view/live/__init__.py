"""The live page: its server, what each open page is sent, and what its operator can do."""
