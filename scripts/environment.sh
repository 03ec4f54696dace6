# Sourced by the other scripts. `prepare EXTRAS` makes .venv and puts it on the PATH.
ROOT=$(cd "$(dirname "$0")/.." && pwd)
VENV="$ROOT/.venv"

new_enough_python() {
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "ModelAcc needs Python 3.11 or newer. Set PYTHON if it has another name." >&2
    return 1
}

# Runs an install command if this user may, and otherwise prints it.
as_administrator() {
    if [ "$(id -u)" = 0 ]; then
        sh -c "$1" >&2
    elif sudo -n true 2>/dev/null; then
        sudo sh -c "$1" >&2
    else
        printf 'Some system packages are missing. Install them with:\n\n  sudo sh -c "%s"\n' "$1" >&2
        return 1
    fi
}

apt_command() {
    echo "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $*"
}

qt_libraries() {
    [ "$(uname)" = Linux ] || return 0
    missing=$(ldd "$VENV"/lib/python*/site-packages/PySide6/Qt/plugins/platforms/libqxcb.so |
        awk '/not found/ { print $1 }' | sort -u)
    [ -n "$missing" ] || [ -z "$(ls /usr/share/fonts 2>/dev/null)" ] || return 0
    if command -v apt-get >/dev/null; then
        as_administrator "$(apt_command libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 \
            libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 \
            libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1 \
            fonts-dejavu-core)"
    elif command -v dnf >/dev/null; then
        as_administrator "dnf install -y mesa-libEGL mesa-libGL glib2 dbus-libs fontconfig \
libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms dejavu-sans-fonts"
    else
        echo "Qt needs a font and these libraries from your package manager:" $missing >&2
        return 1
    fi
}

# The tests build Turkish and German locales from these definitions.
locale_sources() {
    [ "$(uname)" = Linux ] && [ ! -f /usr/share/i18n/locales/tr_TR ] || return 0
    if command -v apt-get >/dev/null; then
        as_administrator "$(apt_command locales)"
    elif command -v dnf >/dev/null; then
        as_administrator "dnf install -y glibc-locale-source"
    fi
}

prepare() {
    if [ ! -d "$VENV" ]; then
        python=$(new_enough_python)
        if ! "$python" -c 'import ensurepip' 2>/dev/null && command -v apt-get >/dev/null; then
            as_administrator "$(apt_command python3-venv)"
        fi
        "$python" -m venv "$VENV"
    fi
    BIN="$VENV/bin"
    [ -d "$BIN" ] || BIN="$VENV/Scripts"
    PATH="$BIN:$PATH"
    # The stamp is a copy of pyproject.toml, so that later runs need no network.
    stamp="$VENV/installed-${1:-app}"
    if ! cmp -s "$ROOT/pyproject.toml" "$stamp"; then
        echo "Installing into $VENV" >&2
        (cd "$ROOT" && python -m pip install -q --disable-pip-version-check -e ".${1:+[$1]}")
        cp "$ROOT/pyproject.toml" "$stamp"
    fi
    qt_libraries
    if [ "${1:-}" = test ]; then
        locale_sources || echo "Until then, the tests of other locales are skipped." >&2
    fi
}
