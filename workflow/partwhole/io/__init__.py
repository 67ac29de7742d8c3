"""Files: meshes, points, tables and HDF5, read with care and written whole."""
