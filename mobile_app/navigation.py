"""A stack of screens, of which the top one shows."""

from kivy.uix.boxlayout import BoxLayout

from mobile_app.widgets.page import Page


class Screen(Page):
    def refresh(self) -> None:
        """Called when the screen comes to the top, and after each sync while it is there."""


class Navigator(BoxLayout):
    def __init__(self) -> None:
        super().__init__()
        self._stack: list[Screen] = []

    @property
    def screen(self) -> Screen:
        return self._stack[-1]

    def start_at(self, screen: Screen) -> None:
        """Forgets the history, so that Back cannot lead into another student's screens."""
        self._show([screen])

    def open(self, screen: Screen) -> None:
        self._show([*self._stack, screen])

    def replace(self, screen: Screen) -> None:
        self._show([*self._stack[:-1], screen])

    def back_to(self, kind: type[Screen]) -> None:
        self._show(self._stack[: max(n for n, screen in enumerate(self._stack) if isinstance(screen, kind)) + 1])

    def back(self) -> bool:
        """Whether there was anywhere to go."""
        if len(self._stack) < 2:
            return False
        self._show(self._stack[:-1])
        return True

    def _show(self, stack: list[Screen]) -> None:
        if window := self.get_root_window():
            window.release_all_keyboards()
        self._stack = stack
        self.clear_widgets()
        self.add_widget(self.screen)
        self.screen.refresh()
