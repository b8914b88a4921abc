# shellcheck shell=bash
# Finds or fetches the programs that tests and benchmarks run. Sourced with $root set.

OPA_VERSION=1.17.0
REGAL_VERSION=0.39.0
NODE22_VERSION=22.22.3
POSTGRES_VERSION=17
KUBERNETES_VERSION=1.34.3
tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/plangate

say() { echo "plangate: $*" >&2; }

# from_conda_forge PREFIX PACKAGE=VERSION...
from_conda_forge() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2
}

# Only the pinned version will do: another one compiles the stock Rego to different bytes.
is_pinned_opa() {
  [ -x "$1" ] && [ "$("$1" version 2>/dev/null | sed -n 's/^Version: //p')" = "$OPA_VERSION" ]
}

opa_from_release() {
  local asset checksum
  case $(uname -s)-$(uname -m) in
    Linux-x86_64) asset=opa_linux_amd64_static checksum=e83da46804832578e9d9e1733dffbe4d3b5f8cc9c26eb124da9ceea4abfe189f ;;
    Darwin-arm64) asset=opa_darwin_arm64_static checksum=7d7debaf10bba97d32b7e67b7f8ce128c92e911b82e3c6cec24b95c34f8a5003 ;;
    *) return 1 ;;
  esac
  mkdir -p "$1/bin"
  curl -fsSL -o "$1/download" "https://github.com/open-policy-agent/opa/releases/download/v$OPA_VERSION/$asset" || return 1
  if [ "$({ sha256sum "$1/download" 2>/dev/null || shasum -a 256 "$1/download"; } | cut -d' ' -f1)" != "$checksum" ]; then
    say "the downloaded $asset does not have the pinned checksum."
    return 1
  fi
  chmod +x "$1/download" && mv "$1/download" "$1/bin/opa"
}

# Puts the pinned OPA first on the PATH.
get_opa() {
  is_pinned_opa "$(command -v opa || true)" && return
  local prefix=$tool_cache/opa-$OPA_VERSION
  if ! is_pinned_opa "$prefix/bin/opa"; then
    say "getting OPA $OPA_VERSION..."
    rm -rf "$prefix"
    from_conda_forge "$prefix" "opa=$OPA_VERSION" || opa_from_release "$prefix" || {
      say "could not get OPA $OPA_VERSION; put it on the PATH, or install micromamba."
      exit 2
    }
  fi
  export PATH=$prefix/bin:$PATH
}

# Exports PLANGATE_TEST_REGAL. Each version brings new rules, and conda-forge's build does not say which it is, so one
# on the PATH is the last choice.
get_regal() {
  local prefix=$tool_cache/regal-$REGAL_VERSION
  local regal=$prefix/bin/regal
  if [ ! -x "$regal" ]; then
    say "getting Regal $REGAL_VERSION..."
    rm -rf "$prefix"
    from_conda_forge "$prefix" "regal=$REGAL_VERSION" || regal=$(command -v regal) || return 1
  fi
  export PLANGATE_TEST_REGAL=$regal
}

# The conformance suite needs Node 22, and the Inspector 22.19.
is_node22() {
  [ -x "$1" ] && "$1" -e 'const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || (major === 22 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

# Exports PLANGATE_TEST_NODE. The PATH keeps its own node, which runs every other peer.
get_node22() {
  local node prefix=$tool_cache/nodejs-$NODE22_VERSION
  node=$(command -v node || true)
  is_node22 "$node" || node=$prefix/bin/node
  if ! is_node22 "$node"; then
    say "getting Node $NODE22_VERSION..."
    rm -rf "$prefix"
    from_conda_forge "$prefix" "nodejs=$NODE22_VERSION" && is_node22 "$node" || return 1
  fi
  export PLANGATE_TEST_NODE=$node
}

# Exports PLANGATE_TEST_KUBERNETES, the folder of helm, kubectl, kube-apiserver and etcd.
get_kubernetes() {
  local prefix=$tool_cache/kubernetes-$KUBERNETES_VERSION
  if [ ! -x "$prefix/bin/kube-apiserver" ]; then
    say "getting Helm and Kubernetes $KUBERNETES_VERSION..."
    rm -rf "$prefix"
    from_conda_forge "$prefix" kubernetes-helm=4.2.0 etcd=3.4.16 kubernetes-{server,client}=$KUBERNETES_VERSION || return 1
  fi
  export PLANGATE_TEST_KUBERNETES=$prefix/bin
}

# Exports PLANGATE_TEST_PROMTOOL. conda-forge's Prometheus lacks it. Debian's package is unpacked, since installing it
# would start a server; from Debian 13 the tool has a package of its own.
get_promtool() {
  local promtool prefix=$tool_cache/promtool
  promtool=$(command -v promtool) || promtool=$prefix/usr/bin/promtool
  if [ ! -x "$promtool" ]; then
    command -v apt-get >/dev/null || return 1
    say "getting promtool..."
    [ "$(id -u)" != 0 ] || apt-get update -qq >&2
    rm -rf "$prefix" && mkdir -p "$prefix"
    (cd "$prefix" && { apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus; } >&2 &&
      dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin/promtool && rm ./*.deb) || return 1
  fi
  export PLANGATE_TEST_PROMTOOL=$promtool
}

# Exports PLANGATE_TEST_POSTGRES, the folder of the server's programs. Under root they run as nobody, who cannot read
# root's cache, so root takes Debian's.
get_postgres() {
  local initdb prefix=$tool_cache/postgresql-$POSTGRES_VERSION
  installed_initdb() {
    { ls -v /usr/lib/postgresql/*/bin/initdb 2>/dev/null || command -v initdb || true; } | tail -n 1
  }
  if [ -z "$(installed_initdb)" ] && [ "$(id -u)" = 0 ]; then
    get_debian_program initdb postgresql || return 1
  fi
  initdb=$(installed_initdb)
  if [ -z "$initdb" ]; then
    initdb=$prefix/bin/initdb
    if [ ! -x "$initdb" ]; then
      say "getting PostgreSQL $POSTGRES_VERSION..."
      rm -rf "$prefix"
      from_conda_forge "$prefix" "postgresql=$POSTGRES_VERSION" || return 1
    fi
  fi
  PLANGATE_TEST_POSTGRES=$(dirname "$initdb")
  export PLANGATE_TEST_POSTGRES
}

# get_node_peers [FOLDER]
get_node_peers() {
  local peers=${1:-$root/integration-tests/node}
  cmp -s "$peers/package-lock.json" "$peers/node_modules/.installed-lock" && return
  command -v npm >/dev/null || { say "npm was not found; install Node 20 or later."; exit 2; }
  say "getting the npm hosts and servers..."
  (cd "$peers" && npm ci --ignore-scripts --no-audit --no-fund >&2)
  cp "$peers/package-lock.json" "$peers/node_modules/.installed-lock"
}

# get_debian_program PROGRAM PACKAGE...: installs only as root, and never asks for a password.
get_debian_program() {
  local program=$1
  shift
  command -v "$program" >/dev/null && return
  [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null || return 1
  say "installing $program..."
  apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}
