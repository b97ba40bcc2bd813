"""The process that trains and evaluates one course's policy."""

from server.run.worker.child import begin_apart

if __name__ == "__main__":
    policy = begin_apart()
    from server.insights.planning.training import train

    train(policy)
