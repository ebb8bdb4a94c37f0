"""The window: a thin user of `Project`, which it drives on one worker thread."""
