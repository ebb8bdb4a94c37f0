"""The main window: its menus, bars and docks."""
