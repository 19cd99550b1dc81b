"""Reading a user's table: from a file to rows, from rows to columns, from columns to X and y."""
