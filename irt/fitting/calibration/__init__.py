"""Item parameters by marginal maximum likelihood."""
