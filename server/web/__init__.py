"""Every view, form and template, by who reads it."""
