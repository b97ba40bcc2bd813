"""The process that trains and evaluates one course's policy."""

from server.jobs.apart import begin_apart

if __name__ == "__main__":
    policy = begin_apart()
    from server.planning.training import train

    train(policy)
