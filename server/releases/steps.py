"""The steps of a refit, for a progress bar."""

READING = "Reading the answers"
COMPARING = "Comparing on held-out students"
PREVIEWING = "Working out what would change"
BUILDING = "Building the release"

# The share of a large refit's time, in percent, that has gone when each step begins.
PERCENT_DONE = {
    READING: 2,
    "Calibrating the questions": 12,
    "Training PB-BoW": 22,
    "Training the history layer": 65,
    COMPARING: 82,
    PREVIEWING: 92,
    BUILDING: 98,
}
