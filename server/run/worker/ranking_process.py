"""The process that tries one model of a ranking."""

from server.run.worker.child import begin_apart

if __name__ == "__main__":
    entrant = begin_apart()
    from server.fitting.judging import judge

    judge(entrant)
