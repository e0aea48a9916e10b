"""History in from the tools that tables already use, and the columns of our own CSV."""
