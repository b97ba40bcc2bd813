"""What a learner knows, as ids and arrays. The modules at this level also run on the phone."""
