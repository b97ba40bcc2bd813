"""Calibration that travels between schools, as differentially private totals."""
