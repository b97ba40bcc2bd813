"""The screens as HTML, for the server and for a browser. The templates hold no words of their own."""
