"""The options of each command. Nothing heavy is imported here, which keeps --help quick."""
