"""What a plugin is given, and what it gives back."""
