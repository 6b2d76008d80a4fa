"""What footprint.py is made of."""
