"""The steps of a refit, for a progress bar."""

READING = "Reading the answers"
COMPARING = "Comparing on held-out students"
PREVIEWING = "Working out what would change"
BUILDING = "Building the release"

# The share of a large refit's time, in percent, that has roughly gone when each step begins.
PERCENT_DONE = {
    READING: 2,
    "Calibrating the questions": 14,
    "Training PB-BoW": 20,
    "Training the history layer": 54,
    COMPARING: 92,
    PREVIEWING: 95,
    BUILDING: 98,
}
