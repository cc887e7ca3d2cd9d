# shellcheck shell=sh
# Makes the Python environment in .venv. The caller sets $root to the checkout.

venv="${root:?}/.venv"
python="$venv/bin/python"

# shellcheck source=installer/system.sh
. "$root/installer/system.sh"

# Install the project, with the extra named in $1 if any, unless that is already done.
prepare_environment() {
    # An environment holds its own path, and stops working if its Python is taken away.
    if [ ! -x "$python" ] || [ "$(recall place)" != "$root" ] || ! is_new_enough "$python"; then
        create_environment
    fi
    project=$(cksum <"$root/pyproject.toml")
    if [ "$(recall "installed$1")" != "$project" ]; then
        say "Installing photoclust and what it needs into $venv. This takes a minute or two."
        (cd "$root" && "$python" -m pip install -qq --disable-pip-version-check --no-input \
            --editable ".${1:+[$1]}" >&2) || fail "The installation failed; pip says why above."
        # pip leaves an editable project to be compiled as it runs, which a system may forbid.
        "$python" -m compileall -q "$root/photoclust" >/dev/null || true
        remember "installed$1" "$project"
        remember installed "$project"
    fi
}

create_environment() {
    base=$(find_python) || fail "photoclust needs Python 3.11 or newer: https://www.python.org"
    if ! "$base" -c 'import ensurepip, venv' 2>/dev/null; then
        # Debian and Ubuntu package it apart.
        package=$("$base" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        install_packages "Python's venv module is missing." "$package"
    fi
    "$base" -m venv --clear "$venv" || fail "Could not make an environment in $venv."
    remember place "$root"
}

find_python() {
    for name in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if is_new_enough "$name"; then
            echo "$name"
            return
        fi
    done
    return 1
}

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# Download and convert the model, unless it is installed. All else works without it.
prepare_model() {
    "$venv/bin/photoclust" model --fetch >/dev/null ||
        say "Going on without the model. The window offers it, and so does: photoclust model --fetch"
}

# Have the system libraries that the Qt platform plugin named in $1 loads, and a font.
prepare_qt() {
    [ "$(uname)" = Linux ] || return 0
    missing=$(missing_for_qt "$1")
    [ -n "$missing" ] || return 0
    # shellcheck disable=SC2046  # a list of words
    install_packages "The window needs $missing." $(qt_packages "$1")
    missing=$(missing_for_qt "$1")
    [ -z "$missing" ] || fail "The window still needs $missing."
}

missing_for_qt() {
    {
        ldd "$venv"/lib/python*/site-packages/PySide6/Qt/plugins/platforms/"libq$1.so" |
            awk '/=> not found/ { print $1 }' | sort -u
        has_font || echo "a font"
    } | paste -sd, - | sed 's/,/, /g'
}

has_font() {
    { fc-list || find /usr/share/fonts -name '*.[ot]t[fc]'; } 2>/dev/null | grep -q .
}

# A step is noted only once it has worked, so one that was interrupted is done again.
remember() { printf '%s\n' "$2" >"$venv/.$1"; }
recall() { cat "$venv/.$1" 2>/dev/null || true; }
