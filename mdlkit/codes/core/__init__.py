"""What every code is made of: `Code`, `Choice`, `@language`, the walks and the coder."""
