"""The screens of one course. They need the engine, which the screens beside this package do without."""
