"""Where files are kept: in a folder, or in an S3-compatible store that is all a district's machines share."""
