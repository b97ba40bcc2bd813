"""From a first import to a class: the steps that are left, and a try as a student."""
