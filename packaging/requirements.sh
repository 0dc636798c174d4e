# shellcheck shell=bash
# What Paceline is built with. Sourced by setup.sh, after common.sh.

debian_packages=(
    g++ cmake ninja-build ccache pkgconf
    qt6-base-dev qt6-svg-dev qt6-tools-dev qt6-l10n-tools qt6-qpa-plugins libgl-dev libqcustomplot-dev
    libssh-dev libssl-dev libyaml-cpp-dev libcli11-dev zlib1g-dev openssh-client
    python3 python3-venv python3-dev ca-certificates
    qt6-translations-l10n fonts-inter fonts-dejavu-core fonts-wqy-microhei dataset-fashion-mnist
)

# Each line has a name, the oldest version that will do, and the Debian package.
versioned=(
    "g++ 12 g++"
    "CMake 3.25 cmake"
    "Qt 6.4 qt6-base-dev"
    "libssh 0.10 libssh-dev"
    "OpenSSL 3 libssl-dev"
)

# The version that the build would use now. It prints nothing if there is none.
installed_version() {
    local compiler
    read -ra compiler <<<"${CXX:-g++}"
    case $1 in
        g++) "${compiler[@]}" -dumpversion ;;
        CMake) cmake --version | sed -n 's/^cmake version //p' ;;
        Qt) pkg-config --modversion Qt6Core || qmake6 -query QT_VERSION ;;
        libssh) pkg-config --modversion libssh ;;
        OpenSSL) pkg-config --modversion libcrypto ;;
    esac 2>/dev/null || true
}

# The version that apt would install, without its epoch and its revision. It prints nothing if apt has none.
offered_version() {
    LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -nE 's/^ *Candidate: ([0-9]+:)?([0-9]+(\.[0-9]+)*).*/\2/p'
}

is_older() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) != "$2" ]]; }

# Fails, with a line for each, if the build would use tools or libraries that are too old. It installs nothing.
check_versions() {
    local line name least package version problems=()
    for line in "${versioned[@]}"; do
        read -r name least package <<<"$line"
        version=$(installed_version "$name")
        if [[ -z $version ]] && has_apt; then
            version=$(offered_version "$package")
        fi
        if [[ -n $version ]] && is_older "$version" "$least"; then
            problems+=("$name $version is too old. Paceline needs $least or newer.")
        fi
    done
    ((${#problems[@]})) || return 0
    {
        echo "Paceline cannot be built on this system as it is:"
        printf '    %s\n' "${problems[@]}"
        echo "Build it on a newer one, such as Debian 12 or 13. This machine can still train as an SSH host."
        echo "Or install newer versions, and name them in CXX, PATH, PKG_CONFIG_PATH and CMAKE_PREFIX_PATH."
    } >&2
    return 1
}

# Installs those of the packages that this system's apt has, and names the others.
install_requirements() {
    local package available=() absent=()
    for package in "${debian_packages[@]}"; do
        if is_installed "$package" || [[ -n $(offered_version "$package") ]]; then
            available+=("$package")
        else
            absent+=("$package")
        fi
    done
    if ((${#absent[@]})); then
        say "This system's apt has no ${absent[*]}. If the build or the demo fails, install those another way."
    fi
    install_packages "${available[@]}"
}

list_missing_requirements() {
    local missing=() tool
    for tool in g++ cmake ninja pkg-config python3 ssh; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    for tool in Qt6Widgets Qt6Svg Qt6Test libssh libcrypto yaml-cpp CLI11 zlib; do
        pkg-config --exists "$tool" 2>/dev/null || missing+=("$tool")
    done
    if ! pkg-config --exists qcustomplot-qt6 2>/dev/null && [[ ! -e /usr/include/qcustomplot.h ]]; then
        missing+=("QCustomPlot for Qt 6")
    fi
    if [[ ! -d /usr/share/datasets/fashion-mnist ]]; then
        missing+=("Fashion-MNIST in /usr/share/datasets/fashion-mnist (for the demo)")
    fi
    if ((${#missing[@]})); then
        say "There is no apt here. These were not found; install them with your package manager if the build fails:"
        printf '    %s\n' "${missing[@]}"
    fi
}

provide_requirements() {
    if ! has_apt; then
        check_versions
        list_missing_requirements
        return
    fi
    is_installed "${debian_packages[@]}" || update_package_lists
    check_versions
    install_requirements
}
