"""Diagnosis of which notions a learner has."""
