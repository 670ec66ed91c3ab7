"""The ways to predict, one a module. `predictive` exports their public names."""
