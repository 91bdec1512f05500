"""Which rows belong together: the clusters and strata of a sample."""
