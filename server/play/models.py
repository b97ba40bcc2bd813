from server.play.sittings.models import Opening

__all__ = ["Opening"]
