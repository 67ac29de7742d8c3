#!/bin/sh
# Usage: install.sh PYTHON
# Installs the wheel, then the last commit by git URL, in a clean environment, and uses each from elsewhere.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
cd "$work"
"$1" -m venv env
install() { env/bin/pip install --quiet --constraint "$project/envs/requirements.txt" "$@"; }
env/bin/pip wheel --quiet --no-deps --wheel-dir . "$project"
install partwhole-*.whl "$project/examples/plugin"
mkdir -m a-w home

# Root ignores write bits, so it gives up that power first.
as_user=$([ "$(id -u)" = 0 ] && echo "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" || true)
partwhole() { HOME="$work/home" TMPDIR="$work" $as_user env -u XDG_CACHE_HOME "$work/env/bin/partwhole" "$@"; }
use() {
    chmod -R a-w env
    mkdir "$1"
    (
        cd "$1"
        partwhole run --config "methods=$2" views=2 >log 2>&1 || { tail -n 40 log; exit 1; }
        test -s results/report.html
        grep -q '^paper,d2,l1,' results/metrics.csv
        demo=$(echo ../env/lib/*/site-packages/partwhole/bundled/workflow/demo)
        partwhole index "$demo/quadruped" -o library.h5
        partwhole scan "$demo/quadruped/dog.ply" -o scans >/dev/null
        partwhole search library.h5 scans/dog_00.ply -k 1 | grep 'yes  *dog.ply'
        test -s "$demo/../bodies/varied.npz" -a -s "$demo/../../../correspondence/bodies.h5"
        partwhole match scans/dog_00.ply scans/dog_01.ply -o map.txt 2>&1 | grep 'needs the extra `learn`'
    )
    test -z "$(find env -name '*.nbi')"
    chmod -R u+w env
}
use from_wheel '[sbr_2d3d,sbr_vc,data_aware,bof,sqfd,viewfit,d2]'
install --force-reinstall --no-deps "git+file://$project"
use from_git '[viewfit,d2]'
echo "Both installations work."
