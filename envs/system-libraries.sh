#!/bin/sh
# Usage: system-libraries.sh PYTHON
# Open3D's wheel needs three system libraries. Install them where that is possible; otherwise say how.
set -eu
[ "$(uname -s)" = Linux ] || exit 0
"$1" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("open3d"))' || exit 0

present() {
    "$1" -c 'from ctypes import CDLL; CDLL("libEGL.so.1"); CDLL("libGL.so.1"); CDLL("libusb-1.0.so.0")' 2>/dev/null
}
present "$1" && exit 0

if command -v apt-get >/dev/null; then
    if [ "$(id -u)" = 0 ]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libegl1 libgl1 libusb-1.0-0
        exit
    fi
    line="sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libusb-1.0-0"
elif command -v dnf >/dev/null; then
    line="sudo dnf install -y libglvnd-egl libglvnd-glx libusbx"
elif command -v zypper >/dev/null; then
    line="sudo zypper install -y Mesa-libEGL1 Mesa-libGL1 libusb-1_0-0"
elif command -v pacman >/dev/null; then
    line="sudo pacman -S --needed libglvnd libusb"
else
    line="(install libEGL, libGL and libusb-1.0 with your package manager)"
fi
cat >&2 <<MESSAGE
All is ready but the method ransac and the tests against Open3D. They need libEGL, libGL and libusb:

    $line

Without root, use conda instead: see envs/environment.yaml.
MESSAGE
