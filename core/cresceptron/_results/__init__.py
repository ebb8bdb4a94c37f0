"""What recognition returns, and what a person made of it."""
