"""The widgets around the canvas. They draw what the tasks hold, and call them."""
