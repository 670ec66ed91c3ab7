"""The imprecise Dirichlet model as a set of distributions of the chances θ."""
