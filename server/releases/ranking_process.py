"""The process that tries one model of a ranking."""

from server.jobs.own_process import begin_apart

if __name__ == "__main__":
    entrant = begin_apart()
    from server.releases.judging import judge

    judge(entrant)
