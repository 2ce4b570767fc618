"""An engineer's independent check of a calculation."""
