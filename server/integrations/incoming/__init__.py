"""xAPI statements from other tools, which become answers."""
