"""The process that trains and evaluates one course's policy."""

from server.jobs.own_process import begin_apart

if __name__ == "__main__":
    policy = begin_apart()
    from server.planning.training import train

    train(policy)
