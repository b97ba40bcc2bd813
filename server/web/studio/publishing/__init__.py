"""What a draft changes, what is wrong with it, and the button that sends it to students."""
