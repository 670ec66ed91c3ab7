"""Dempster's (1966) model of categorical data: in closed form, and by the Gibbs sampler."""
