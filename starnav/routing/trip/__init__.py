"""What a trip asks for, and edits to it."""
