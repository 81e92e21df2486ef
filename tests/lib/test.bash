# What every .bats file loads: the stacks, and assertions that show what they saw.
# shellcheck shell=bash disable=SC2154 # `run` sets status and output

# shellcheck source=tests/lib/stack.bash
source "$(dirname "${BASH_SOURCE[0]}")/stack.bash"
bats_require_minimum_version 1.5.0

# Each test runs in an empty folder of its own.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

fail() {
    printf '%s\n' "$*" "status: ${status-}" "output: ${output-}" "${stderr:+stderr: $stderr}" >&2
    return 1
}

# What a user's machine may lack is a skip there, and a failure in CI.
unavailable() {
    [[ -z ${CI-} ]] || fail "$*"
    skip "$*"
}

need_stack() {
    use_stack "$1" || unavailable "the stack $1 is not installed, or micromamba is not on the PATH"
}

need_command() {
    command -v "$1" >/dev/null || unavailable "$1 is not installed"
}

assert_status() { [[ $status == "$1" ]] || fail "wanted status $1"; }
assert_failure() { [[ $status != 0 ]] || fail "wanted a failing status"; }
assert_output() { [[ $output == "$1" ]] || fail "wanted exactly: $1"; }
assert_contains() { [[ $output == *"$1"* ]] || fail "wanted to see: $1"; }
assert_lacks() { [[ $output != *"$1"* ]] || fail "did not want to see: $1"; }
assert_equal() { [[ $1 == "$2" ]] || fail "got '$1', wanted '$2'"; }

# A reproducer's verdict.
passed() { [[ $status == 0 && $output == *PASS* && $output != *FAIL* ]]; }
assert_pass() { passed || fail "wanted PASS${1:+ $1}"; }
