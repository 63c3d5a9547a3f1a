"""OME-Zarr stores, through the libraries zarr and ome-zarr, and the command's jobs on them."""
