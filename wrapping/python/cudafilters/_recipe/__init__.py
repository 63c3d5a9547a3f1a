"""Writes recipes, the catalog's lists of filter calls, for the native module to run.

The functions of the package are traced into a `Chain`, which becomes a `Recipe` once it meets an array. The accelerator
and the Segment Editor write a `Recipe` directly.
"""
