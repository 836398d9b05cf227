# What scripts/demo, scripts/test and .ci/run share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "$*" >&2
    exit 1
}

is_installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so these must already be installed under other names: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "Ask an administrator to run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source should not stop us: if it matters, the install says so.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# Whether version $1 is at least $2.
is_at_least() {
    printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort
}

check_tools() {
    export CC=${CC:-$(command -v gcc-16 || echo gcc)} CXX=${CXX:-$(command -v g++-16 || echo g++)}
    local compiler version
    for compiler in "$CC" "$CXX"; do
        version=$($compiler -dumpfullversion 2>/dev/null || echo 0)
        is_at_least "$version" 16 ||
            fail "Splatwing needs GCC 16, and $compiler is missing or older; install your distribution's gcc-16" \
                "and g++-16, or run: conda install -c conda-forge gcc=16 gxx=16"
    done
    version=$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }' || echo 0)
    is_at_least "$version" 4.4 ||
        fail "Splatwing needs CMake 4.4, and cmake is missing or older; get it from cmake.org/download, or run:" \
            "conda install -c conda-forge cmake=4.4"
}

has_cuda_toolkit() {
    command -v nvcc >/dev/null || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]
}

# nvcc refuses GCC 16, so its host code needs an older g++.
install_cuda_host_compiler() {
    local version
    for version in 15 14 13 12 11; do
        command -v "g++-$version" >/dev/null && return
    done
    install_packages g++-12
}

# Installs what the program needs, and any further packages given.
install_dependencies() {
    check_tools
    install_packages ninja-build pkg-config libcglm-dev libhdf5-dev libjansson-dev libpng-dev libpopt-dev \
        libturbojpeg0-dev libwebp-dev libxxhash-dev libzip-dev libcmocka-dev libboost-context-dev \
        libassimp-dev libb64-dev libdeflate-dev libzstd-dev zlib1g-dev \
        libimgui-dev libstb-dev fonts-dejavu-core libglfw3-dev libgl-dev "$@"
    if has_cuda_toolkit; then install_cuda_host_compiler; fi
}

# Makes .venv, with the packages of a requirements file.
install_python_packages() {
    if [[ ! -x .venv/bin/pip ]]; then
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
        python3 -m venv --clear .venv
    fi
    echo "Checking $1 in .venv" >&2
    .venv/bin/pip install --quiet --requirement "$1"
}

# configure FOLDER [CMAKE OPTION...]. A folder that exists keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING -B "$@"
}

# run_python_module MODULE REQUIREMENTS FOLDER [ARGUMENT...] runs one of the package's commands in FOLDER.
# Nothing is built if SPLATWING_BUILD names a build, and nothing goes into .venv if PYTHON names a Python.
run_python_module() {
    if [[ ! ${SPLATWING_BUILD:-} ]]; then
        install_dependencies ffmpeg
        [[ -f build/CMakeCache.txt ]] || configure build
        cmake --build build --target splatwing_program
    fi >&2
    [[ ${PYTHON:-} ]] || install_python_packages "$2" >&2
    export PYTHONPATH=$PWD/python${PYTHONPATH:+:$PYTHONPATH}
    local python=${PYTHON:-$PWD/.venv/bin/python}
    cd "$3"
    exec "$python" -P -m "$1" "${@:4}"
}
