"""What the user can do, apart from how it looks: each class holds one job's state and signals its changes."""
