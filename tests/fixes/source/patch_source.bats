#!/usr/bin/env bats
# mpimend patch-source, on sources of our own and a stand-in for <portals4.h>.
# shellcheck disable=SC2154 # `run --separate-stderr` sets stderr

load ../../lib/test

setup() {
    need_command spatch
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tree scratch
    export TMPDIR=$PWD/scratch
}

patch_source() {
    run --separate-stderr "$MPIMEND" patch-source "$@"
    assert_equal "$(ls -A "$TMPDIR")" ''
}

assert_told() { [[ $stderr == *"$1"* ]] || fail "wanted on stderr: $1"; }

one_comparison() { echo "int open(ptl_handle_md_t h) { return h != PTL_INVALID_HANDLE; }"; }

# spatch_doing COMMANDS PATTERN: a stand-in that first runs them, on a file that has the pattern.
spatch_doing() {
    mkdir bin
    printf '#!/bin/sh\nif grep -q %q unit.c; then %s; fi\nexec %q "$@"\n' \
        "$2" "$1" "$(command -v spatch)" >bin/spatch
    chmod +x bin/spatch
    PATH=$PWD/bin:$PATH
}

# compile TREE [FLAG...]
compile() {
    "${CC:-cc}" -I"$BATS_TEST_DIRNAME/stand-in" -I"$1/include" "$1"/src/*.c -o program "${@:2}"
}

@test "a mended program compiles with struct handles, and means the same with either kind" {
    cp -r "$BATS_TEST_DIRNAME"/program/. tree
    run ! compile tree -DSTRUCT_HANDLES
    compile tree
    ./program >before
    assert_equal "$(sort -u before | wc -l)" 8 # four handles, each against itself and another

    patch_source --apply tree
    assert_status 0
    assert_told 'mended: 3; places left to mend by hand: 0'
    compile tree -DSTRUCT_HANDLES
    ./program | cmp before
    compile tree
    ./program | cmp before

    patch_source --apply tree
    assert_status 0
    assert_output ''
}

@test "without --apply nothing changes, and patch makes of the diff what --apply does" {
    local odd=$'a "b" \'c\' $(touch run) \\ d\te'
    mkdir -p "$odd/$odd" "scratch/$odd"
    export TMPDIR=$PWD/scratch/$odd
    one_comparison >"$odd/$odd/$odd.c"
    cp -r "$odd" original

    "$MPIMEND" patch-source "$odd/" >changes
    diff -r "$odd" original
    patch -p1 -d original <changes
    grep -q PtlHandleIsEqual "original/$odd/$odd.c"
    patch_source "$odd" --apply
    assert_status 0
    diff -r "$odd" original
    assert_equal "$(find . -name run)" ''
}

@test "nothing else changes: byte order mark, CRLF, Latin-1, comments, spacing, mode" {
    source_with() {
        printf '\xef\xbb\xbf#include "pair.h"\r\n/* caf\xe9: p->a == p->b */\r\n'
        printf 'int f(struct pair *p, int i)  \r\n{\r\n\r\n\r\n\tputs( "p->a == p->b" ) ;\r\n'
        printf '\treturn\r\n#ifdef A\r\n  %s\r\n#else\r\n  i==0\r\n#endif\r\n;}' "$1"
    }
    printf '\xef\xbb\xbfstruct pair { ptl_handle_md_t a, b[2]; };\r\n' >tree/pair.h
    source_with 'p->a /* why */ == p->b[i+1 /* next */]' >tree/f.c
    chmod 750 tree/f.c
    patch_source --apply tree
    assert_status 0
    source_with 'PtlHandleIsEqual(p->a /* why */, p->b[i+1 /* next */])' | cmp - tree/f.c
    assert_equal "$(stat -c %a tree/f.c)" 750
}

@test "types decide, not names, and 0 becomes PTL_INVALID_HANDLE" {
    mkdir tree/{near,far}
    echo 'struct s { ptl_handle_ct_t n; int md_h; };' >tree/near/s.h
    echo 'struct s { int n; ptl_handle_ct_t md_h; };' >tree/far/s.h
    printf '#include "s.h"\nint f(struct s *s) { return 0 != s->n && 0 != s->md_h; }\n' |
        tee tree/near/f.c >tree/far/f.c
    patch_source --apply tree
    assert_status 0
    grep -qF 'return !PtlHandleIsEqual(s->n, PTL_INVALID_HANDLE) && 0 != s->md_h;' tree/near/f.c
    grep -qF 'return 0 != s->n && !PtlHandleIsEqual(s->md_h, PTL_INVALID_HANDLE);' tree/far/f.c
}

@test "what cannot be rewritten safely is listed with file and line, and left" {
    cat >tree/odd.c <<'EOF'
struct s { ptl_handle_me_t me; };
void f(ptl_handle_md_t h, int number)
{
    ptl_handle_md_t none = 0;
    if (h == number) g();
    if (h == UNKNOWN) g();
    if (number == PTL_CT_NONE) g();
    if (h < none) g();
    if (h) g();
    if (!h) g();
    switch (h) { case 1: g(); }
    h = 0;
    g((ptl_handle_md_t)0);
    if (unknown->me == other->me) g();
    h = PTL_INVALID_HANDLE;
    if (PtlMDRelease(h) != PTL_OK || PTL_OK != PtlMEUnlink(other->me)) g();
}
void unparsed(ptl_handle_md_t h) { @ if (h == PTL_INVALID_HANDLE) g(); }
EOF
    cp tree/odd.c original
    patch_source --apply tree
    assert_status 1
    assert_equal "$(grep -oP '^mpimend: tree/odd.c:\K\d+(?=: .)' <<<"$stderr" | xargs)" \
        '4 5 6 7 8 9 10 11 12 13 14 18'
    cmp tree/odd.c original
}

@test "a Portals library's own header and PtlHandleIsEqual are left alone" {
    cp "$BATS_TEST_DIRNAME/stand-in/portals4.h" tree
    cat >tree/library.c <<'EOF'
#include "portals4.h"
int PtlHandleIsEqual(ptl_handle_any_t a, ptl_handle_any_t b) { return a == b; }
int differ(ptl_handle_any_t a, ptl_handle_any_t b) { return a != b; }
EOF
    patch_source tree
    assert_status 0
    assert_equal "$(grep '^+[^+]' <<<"$output")" \
        '+int differ(ptl_handle_any_t a, ptl_handle_any_t b) { return !PtlHandleIsEqual(a, b); }'
}

@test "a link stays a link, and one that leads out of the tree is listed" {
    one_comparison | tee outside.c >tree/real.c
    ln -s real.c tree/in.c
    ln -s ../outside.c tree/out.c
    ln -s missing.c tree/dangling.c
    patch_source --apply tree
    assert_status 1
    assert_told 'tree/out.c: needs mending, but is a link'
    [[ -L tree/in.c && -L tree/out.c ]]
    grep -q PtlHandleIsEqual tree/real.c
    one_comparison | cmp - outside.c
}

@test "with one file or folder unwritable, no file changes" {
    local as_user=()
    ((EUID)) || as_user=(setpriv --bounding-set -dac_override --inh-caps -dac_override)
    mkdir tree/z
    one_comparison | tee tree/a.c tree/b.c >tree/z/c.c
    cp -r tree original
    chmod a-w tree/b.c tree/z
    run --separate-stderr "${as_user[@]}" "$MPIMEND" patch-source --apply tree
    chmod u+w tree/z
    assert_status 2
    assert_told 'cannot write tree/b.c: Permission denied'
    assert_told 'cannot write in the folder of tree/z/c.c: Permission denied'
    diff -r tree original
}

@test "a missing or failing spatch is named, and no file changes" {
    one_comparison >tree/a.c
    run --separate-stderr env PATH="$PWD/bin" "$MPIMEND" patch-source --apply tree
    assert_status 2
    assert_told 'spatch is not on the PATH: install the package coccinelle'

    spatch_doing 'echo out of luck >&2; exit 3' .
    patch_source --apply tree
    assert_status 2
    assert_told 'out of luck'
    one_comparison | cmp - tree/a.c
}

@test "a file on which spatch fails is listed and kept whole, and the others are mended" {
    one_comparison >tree/b.c
    { one_comparison && echo '// unlucky'; } | tee original >tree/a.c
    spatch_doing 'echo half >mended.c; exit 3' unlucky
    patch_source --apply tree
    assert_status 1
    assert_told 'tree/a.c:1: spatch failed on this file'
    cmp tree/a.c original
    grep -q PtlHandleIsEqual tree/b.c
}

@test "a signal ends the command with no file changed and no scratch folder left" {
    one_comparison >tree/a.c
    { one_comparison && echo '// unlucky'; } >tree/b.c
    # shellcheck disable=SC2016 # the stand-in expands it
    spatch_doing 'kill -TERM $PPID' unlucky
    patch_source --apply tree
    assert_status 143
    one_comparison | cmp - tree/a.c
}

@test "a missing folder, a file and a wrong option are named" {
    patch_source nowhere
    assert_status 2
    assert_told 'nowhere: No such file or directory'
    touch file.c
    patch_source file.c
    assert_status 2
    assert_told 'file.c is not a folder'
    patch_source --aply tree
    assert_status 2
    assert_told 'no option --aply'
    patch_source
    assert_status 2
}

@test "the command finds its rule in an installed tree" {
    mkdir -p "moved here"/{bin,share/mpimend}
    cp "$MPIMEND" "moved here/bin"
    cp -r "$ROOT/patches/source/support" "moved here/share/mpimend/source"
    one_comparison >tree/a.c
    MPIMEND="moved here/bin/mpimend" patch_source tree
    assert_status 0
    assert_contains '!PtlHandleIsEqual(h, PTL_INVALID_HANDLE)'
}

@test "the catalogue has its row" {
    run "$MPIMEND" list portals4-handles
    assert_status 0
    assert_contains 'mpimend patch-source'
}
