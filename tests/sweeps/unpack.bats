# The unpack engine on every packaged release that it acts on, with more seeds than `make test`.

load ../fixes/datatype/unpack

@test "unpack: random datatypes match the type map on each affected release" {
    for version in 4.0.1 4.0.2 4.0.3 4.0.4 4.0.5; do
        random_cuts "openmpi-$version" 5000 2
        exchange_over TCP "openmpi-$version" 1000
    done
}

@test "unpack: random datatypes match the type map when forced on over later releases" {
    for version in 4.1.1 4.1.6 5.0.5 5.0.11; do
        random_cuts "openmpi-$version" 2500 2 "$FORCED"
    done
    exchange_over UCX oshmem-4.1.1 1000 "$FORCED"
    exchange_over UCX openmpi-5.0.11 1000 "$FORCED"
}

@test "unpack: the engine makes no invalid access, and leaks nothing" {
    need_command valgrind
    program_on openmpi-4.0.5 cuts
    run mended 1 valgrind -q --undef-value-errors=no --leak-check=full --show-leak-kinds=definite \
        --fullpath-after= "$PROGRAM" 0 150
    assert_pass
    assert_lacks support/unpack # the loader and the library have reports of their own
}

# instructions bare|mended BLOCKS ORDER
instructions() {
    "$1" 1 valgrind --tool=callgrind --toggle-collect=unpack_fragments --callgrind-out-file=counts \
        "$PROGRAM" "$2" "$3" >&2 && awk '$1 == "summary:" { print $2 }' counts
}

@test "unpack: ten times the message takes ten times the instructions, in or out of order" {
    need_command valgrind
    program_on openmpi-4.0.5 growth
    for order in forwards scattered; do
        small=$(instructions mended 20000 $order) large=$(instructions mended 200000 $order)
        echo "# $order: $small and $large instructions" >&3
        ((large > 5 * small && large < 11 * small))
    done
    small=$(instructions bare 5000 scattered) large=$(instructions bare 50000 scattered)
    ((large > 30 * small))
}
