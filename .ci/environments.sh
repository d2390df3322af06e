# What the scripts in this folder share. Their environments are kept between runs, in $cache.
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cache=${DIXIT_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dixit-cards-ci}
mkdir -p "$cache"
unset PYTHONDONTWRITEBYTECODE # without bytecode, each process that a test starts takes seconds longer

# debian_packages COMMAND:PACKAGE...   Install the package of each command that is missing. $apt_options go to apt.
debian_packages() {
  local pair missing=() as_root=
  for pair in "$@"; do
    command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${apt_options:-} "${missing[@]}" >/dev/null
}

# is_made FOLDER RECIPE   True if the folder was finished, and from this recipe.
is_made() {
  [ "$(cat "$1.recipe" 2>/dev/null)" = "$2" ] && [ -d "$1" ]
}

# conda_packages NAME ARGUMENT...   Make $cache/NAME from conda-forge.
conda_packages() {
  local folder=$cache/$1
  shift
  is_made "$folder" "$*" && return
  command -v micromamba >/dev/null || { echo "This needs micromamba on the PATH." >&2; exit 1; }
  rm -rf "$folder" "$folder.recipe"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder.recipe"
}

# conda_tool uv|actionlint ARGUMENT...
conda_tool() {
  conda_packages tools uv actionlint >&2
  "$cache/tools/bin/$1" "${@:2}"
}

# libraries FOLDER ARGUMENT...   Fill a Python's site-packages with the project's libraries. Arguments go to uv.
libraries() {
  local folder=$1 recipe
  shift
  recipe="$* $(cat pyproject.toml .ci/environments.sh | sha256sum)"
  is_made "$folder" "$recipe" && return
  rm -rf "$folder" "$folder.recipe"
  conda_tool uv pip install --quiet --target "$folder" --requirements pyproject.toml pip "$@"
  echo "$recipe" >"$folder.recipe"
}

# within MINUTES COMMAND...   Fail if the command takes longer.
within() {
  local minutes=$1
  shift
  timeout --verbose --kill-after=20s "${minutes}m" "$@"
}
