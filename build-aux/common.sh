# shellcheck shell=bash
# shellcheck disable=SC2034  # The variables are for the scripts that source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

cli_packages=(gcc libc6-dev meson ninja-build pkg-config gettext libglib2.0-dev libarchive-dev
  libjansson-dev libcapstone-dev libelf-dev libpango1.0-dev libgraphviz-dev libncurses-dev
  libiberty-dev libdw-dev libdebuginfod-dev libyajl-dev libzstd-dev)
window_packages=(libgtk-4-dev libadwaita-1-dev libgtksourceview-5-dev adwaita-icon-theme
  librsvg2-common fonts-cantarell desktop-file-utils shared-mime-info gtk-update-icon-cache)

# What stands for a Debian package on other systems: a command, or a pkg-config module.
declare -A stand_ins=(
  [gcc]=cc [libc6-dev]=cc [ninja-build]=ninja [gettext]=msgfmt [libglib2.0-dev]=gio-unix-2.0
  [libarchive-dev]=libarchive [libjansson-dev]=jansson [libgtk-4-dev]=gtk4
  [libadwaita-1-dev]=libadwaita-1 [xvfb]=Xvfb [xz-utils]=xz [php-cli]=php [php-xdebug]=php
  [libclang-rt-dev]=clang [adwaita-icon-theme]=true [librsvg2-common]=true [fonts-cantarell]=true
  [locales]=localedef [libcapstone-dev]=capstone [libelf-dev]=libelf
  [libgtksourceview-5-dev]=gtksourceview-5 [binutils]=objdump
  [gcc-aarch64-linux-gnu]=aarch64-linux-gnu-gcc [libpango1.0-dev]=pangocairo
  [libgraphviz-dev]=libgvc [libncurses-dev]=ncursesw [desktop-file-utils]=update-desktop-database
  [shared-mime-info]=update-mime-database [gtk-update-icon-cache]=true [openssh-server]=sshd
  [openssh-client]=ssh [bash-completion]=true [gvfs-backends]=gio [dbus]=dbus-run-session
  [graphviz]=dot [poppler-utils]=pdftotext [libiberty-dev]=true [libdw-dev]=libdw
  [libdebuginfod-dev]=libdebuginfod [libyajl-dev]=yajl [linux-perf]=perf [golang-go]=go [nodejs]=node
  [libnss-wrapper]=nss_wrapper [libzstd-dev]=libzstd
  [at-spi2-core]=atspi-2 [python3-pyatspi]=python3
)

is_debian() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

has_package() {
  if is_debian; then
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
  else
    local name=${stand_ins[$1]:-$1}
    command -v "$name" >/dev/null || pkg-config --exists "$name" 2>/dev/null
  fi
}

# Installs those of the Debian packages that are missing; elsewhere, lists them and fails.
need_packages() (
  # The tests and the linters may ask at once, and apt takes one at a time.
  flock 9
  local package missing=() as_root=()
  for package; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! is_debian; then
    echo "Please install these, under your system's names for them:" >&2
    for package in "${missing[@]}"; do
      echo "  ${stand_ins[$package]:-$package} (Debian's $package)" >&2
    done
    return 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
) 9<"$root/build-aux/common.sh"

# configure FOLDER [OPTION…] sets up a build folder, or changes its options.
configure() {
  local folder=$1 log
  shift
  [[ -f $folder/build.ninja && $# == 0 ]] && return 0
  # A folder from an older checkout may not know an option yet, and is then set up anew.
  [[ -f $folder/build.ninja ]] && meson configure "$folder" "$@" >/dev/null 2>&1 && return 0
  rm -rf "$folder/meson-private"
  log=$(meson setup "$folder" "$root" "$@" 2>&1) || {
    echo "$log" >&2
    return 1
  }
}
