"""Experts judge the suggestions on sample cases, as in the notion-graph paper's evaluation."""
