#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
umask 022

root="${TREESCHOOL_HOST_ROOT:-}"  # Stands for / in a trial on another machine.
source="$root/autograder/source"
runtime="$root/opt/treeschool"

# Student code runs as nobody, so a Python in root's home folder will not do.
suitable='
import ctypes, os, pip, pwd, sys, venv
nobody = pwd.getpwnam("nobody")
os.setgroups([])
os.setgid(nobody.pw_gid)
os.setuid(nobody.pw_uid)
sys.exit(sys.version_info < (3, 11) or not os.access(os.__file__, os.R_OK))
'

find_python() {
    for python in $(type -aP python3.13 python3.12 python3.11 python3); do
        "$python" -c "$suitable" 2>/dev/null && return
    done
    return 1
}

# Ubuntu 22.04's python3 is 3.10, and python3.11 is a package beside it.
if ! find_python; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    for package in python3.13 python3.12 python3.11 python3; do
        apt-get install --yes --no-install-recommends "^${package/./\\.}$" python3-pip && break
    done
    if ! find_python; then
        echo "Found no Python 3.11 or later with pip. Choose Ubuntu 22.04 or later as the base image." >&2
        exit 1
    fi
fi

# Without its own pip, an environment needs no python3-venv package.
"$python" -m venv --clear --without-pip "$runtime"
libraries=$("$runtime/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
"$python" -m pip install --prefer-binary --target "$libraries" \
    -r "$source/requirements.txt" -r "$source/gradescope_requirements.txt"
cp -R "$source/kit/treeschool_kit" "$libraries"
chmod -R a+rX,go-w "$runtime"

PYTHONPATH="$source/judge" "$runtime/bin/python" -P -m treeschool.course.gradescope.host \
    rehearse "$root/autograder"
