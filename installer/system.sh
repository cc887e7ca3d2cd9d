# shellcheck shell=sh
# Messages, and the system's package manager.

say() { printf '%s\n' "$@" >&2; }

fail() {
    say "$@"
    exit 1
}

package_manager() {
    for manager in apt-get dnf pacman; do
        if command -v "$manager" >/dev/null; then
            echo "$manager"
            return
        fi
    done
}

# The packages for the Qt platform plugin named in $1: offscreen or xcb.
qt_packages() {
    case $(package_manager) in
    apt-get)
        always="libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0
            fonts-dejavu-core"
        xcb="libxkbcommon-x11-0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1
            libxcb-image0 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xfixes0
            libxcb-xkb1"
        ;;
    dnf)
        always="libglvnd-egl libglvnd-glx glib2 fontconfig dbus-libs libxkbcommon dejavu-sans-fonts"
        xcb="libxkbcommon-x11 libX11-xcb xcb-util-cursor xcb-util-wm xcb-util-keysyms"
        ;;
    pacman)
        always="libglvnd glib2 fontconfig dbus libxkbcommon ttf-dejavu"
        xcb="libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"
        ;;
    *) return ;;
    esac
    echo "$always"
    [ "$1" != xcb ] || echo "$xcb"
}

# Say why in $1, then install the other arguments if that needs no password, or else end with the
# command that does.
install_packages() {
    say "$1"
    shift
    case $(package_manager) in
    apt-get) line="apt-get update -qq && apt-get install -qq --no-install-recommends $*" ;;
    dnf) line="dnf install -qy $*" ;;
    pacman) line="pacman -S --needed --noconfirm $*" ;;
    *) fail "Install that with your system's package manager, then try again." ;;
    esac
    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif sudo -n true 2>/dev/null; then
        as_root="sudo -n"
    else
        fail "Run this, then try again:" "" "    sudo sh -c '$line'" ""
    fi
    say "Installing: $*"
    $as_root env DEBIAN_FRONTEND=noninteractive sh -c "$line" </dev/null >&2 ||
        fail "That failed. The command was: $line"
}
