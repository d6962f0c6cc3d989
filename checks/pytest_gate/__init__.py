"""The same gate as sharded tests in a user's own project."""
