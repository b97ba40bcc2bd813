"""Each course's draft: what its authors are working on."""
