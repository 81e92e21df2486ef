load harm

@test "accumulates_together passes bare and however the preload is set" { does_no_harm accumulates_together; }
@test "any_source_freed passes bare and however the preload is set" { does_no_harm any_source_freed; }
@test "any_source_threads passes bare and however the preload is set" { does_no_harm any_source_threads; }
@test "av_set_edges passes bare and however the preload is set" { does_no_harm av_set_edges; }
@test "backwards passes bare and however the preload is set" { does_no_harm backwards; }
@test "bare_children passes bare and however the preload is set" { does_no_harm bare_children; }
@test "bitwise_in_company passes bare and however the preload is set" { does_no_harm bitwise_in_company; }
@test "bounds_over_messages passes bare and however the preload is set" { does_no_harm bounds_over_messages; }
@test "columns_in_company passes bare and however the preload is set" { does_no_harm columns_in_company; }
@test "darray_within passes bare and however the preload is set" { does_no_harm darray_within; }
@test "empty_member passes bare and however the preload is set" { does_no_harm empty_member; }
@test "external32_nothing passes bare and however the preload is set" { does_no_harm external32_nothing; }
@test "fence_spin passes bare and however the preload is set" { does_no_harm fence_spin; }
@test "file_in_company passes bare and however the preload is set" { does_no_harm file_in_company; }
@test "file_locked passes bare and however the preload is set" { does_no_harm file_locked; }
@test "file_views passes bare and however the preload is set" { does_no_harm file_views; }
@test "fortran_arrays passes bare and however the preload is set" { does_no_harm fortran_arrays; }
@test "fragments_and_gaps passes bare and however the preload is set" { does_no_harm fragments_and_gaps; }
@test "freed_request_comm passes bare and however the preload is set" { does_no_harm freed_request_comm; }
@test "gather_long_blocks passes bare and however the preload is set" { does_no_harm gather_long_blocks; }
@test "gather_threads passes bare and however the preload is set" { does_no_harm gather_threads; }
@test "halo_beside_idup passes bare and however the preload is set" { does_no_harm halo_beside_idup; }
@test "ialltoallw_columns passes bare and however the preload is set" { does_no_harm ialltoallw_columns; }
@test "idle_and_freed passes bare and however the preload is set" { does_no_harm idle_and_freed; }
@test "idup_far_ranks passes bare and however the preload is set" { does_no_harm idup_far_ranks; }
@test "maxima_together passes bare and however the preload is set" { does_no_harm maxima_together; }
@test "mixed_types passes bare and however the preload is set" { does_no_harm mixed_types; }
@test "no_communicator_left passes bare and however the preload is set" { does_no_harm no_communicator_left; }
@test "odd_datatypes passes bare and however the preload is set" { does_no_harm odd_datatypes; }
@test "odd_layouts passes bare and however the preload is set" { does_no_harm odd_layouts; }
@test "padded_items passes bare and however the preload is set" { does_no_harm padded_items; }
@test "partitions_polled passes bare and however the preload is set" { does_no_harm partitions_polled; }
@test "persistent_on_grid passes bare and however the preload is set" { does_no_harm persistent_on_grid; }
@test "read_left_unopened passes bare and however the preload is set" { does_no_harm read_left_unopened; }
@test "read_sizeless passes bare and however the preload is set" { does_no_harm read_sizeless; }
@test "read_stale_size passes bare and however the preload is set" { does_no_harm read_stale_size; }
@test "reduce_far_apart passes bare and however the preload is set" { does_no_harm reduce_far_apart; }
@test "replace_freed_handles passes bare and however the preload is set" { does_no_harm replace_freed_handles; }
@test "replace_in_company passes bare and however the preload is set" { does_no_harm replace_in_company; }
@test "requests_in_company passes bare and however the preload is set" { does_no_harm requests_in_company; }
@test "requests_of_sends passes bare and however the preload is set" { does_no_harm requests_of_sends; }
@test "requests_on_copies passes bare and however the preload is set" { does_no_harm requests_on_copies; }
@test "rget_spare_room passes bare and however the preload is set" { does_no_harm rget_spare_room; }
@test "shared_readers passes bare and however the preload is set" { does_no_harm shared_readers; }
@test "shifted_operation passes bare and however the preload is set" { does_no_harm shifted_operation; }
@test "shmem_edges passes bare and however the preload is set" { does_no_harm shmem_edges; }
@test "short_pairs_together passes bare and however the preload is set" { does_no_harm short_pairs_together; }
@test "small_calls passes bare and however the preload is set" { does_no_harm small_calls; }
@test "struct_accumulates passes bare and however the preload is set" { does_no_harm struct_accumulates; }
@test "uneven_in_place passes bare and however the preload is set" { does_no_harm uneven_in_place; }
@test "vendor_edges passes bare and however the preload is set" { does_no_harm vendor_edges; }
@test "window_or_fallback passes bare and however the preload is set" { does_no_harm window_or_fallback; }
@test "windows_in_company passes bare and however the preload is set" { does_no_harm windows_in_company; }

@test "each program with a head is run here" {
    for file in $(grep -l '^ \* runs on:' "$ROOT"/tests/harm/*.c | xargs basename -s .c); do
        grep -q "does_no_harm $file;" "$BATS_TEST_FILENAME" || fail "no test runs $file"
    done
}

@test "each fix has a program aimed at it, unless it neither changes arguments nor adds a call" {
    # These only warn, change source, or change one of the library's tables or functions.
    local exempt='adjacent-attachments freed-comm-request iwrite-error-handler write-error-lost '
    exempt+='accumulate-logical portals4-handles '
    exempt+='bsend-overhead cma-dense-struct accumulate-misaligned get-accumulate-long '
    exempt+='avx-sum-saturates offset-minmax unsigned-minmax shmem-start-stop ucx-fetch-bitwise'
    aimed=$(sed -En 's/^ \* (drives|may drive|spares)://p' "$ROOT"/tests/harm/*.c | xargs)
    for id in $("$MPIMEND" list --json | jq -r '.[].id'); do
        [[ " $aimed $exempt " == *" $id "* ]] || fail "no program in tests/harm aims at $id"
    done
}
