"""What can be looked at. A view is a function from a turn to a post, and changes nothing."""
