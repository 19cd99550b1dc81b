"""What each command does. A command is imported only when it runs."""
