"""The command that lets a monitoring system in."""

import click

from server.run.cli.command import Outcome, reporting


@reporting("metrics-token")
@click.argument("admin")
@click.option("--revoke", is_flag=True, help="End that admin's token, and make none.")
def metrics_token(admin: str, revoke: bool) -> Outcome:
    """Make the token with which Prometheus reads /api/metrics. It replaces that admin's last one."""
    from server.accounts.people import find_user
    from server.api import metrics

    user = find_user(admin)
    if revoke:
        revoked = metrics.revoke_token(user)
        return {"revoked": revoked}, "The token no longer works." if revoked else f"{user.username} has no token."
    token = metrics.new_token(user)
    return {"token": token}, f"{token}\nGive it to the scraper as a bearer token. It is not shown again."
