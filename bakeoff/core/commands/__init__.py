"""One module a command, and the session and options that they share."""
