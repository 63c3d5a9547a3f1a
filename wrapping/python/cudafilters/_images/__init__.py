"""Runs a chain on any kind of image or array. `dispatch.run` is the way in.

Each library of images has a module with the functions `matches`, `view_pixels`, `place_of` and `grid_of`.
"""
