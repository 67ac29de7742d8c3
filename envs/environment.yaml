# For ransac without root: conda supplies Python and the libraries that Open3D loads. From the project's folder:
#   conda env create --file envs/environment.yaml
#   conda activate partwhole
#   export LD_LIBRARY_PATH="$CONDA_PREFIX/lib"  # Open3D does not look there by itself
#   make run
name: partwhole
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - make
  - libegl
  - libgl
  - libusb
