"""HTML that needs no kernel: saved explorers, the report and lesson pages."""
