"""What a student reads between sittings."""
