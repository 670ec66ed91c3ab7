"""Mass functions and capacities, exact and symbolic."""
