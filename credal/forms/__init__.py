"""The ways in which a credal set is held. Each answers the questions of `form.Form`."""
