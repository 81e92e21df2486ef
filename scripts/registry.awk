# List every fix, check and rule that the given sources define, as C.
BEGIN {
    kinds = split("fix check rule", kind)
    split("fixes checks rules", plural)
}

/^const struct (fix|check|rule) [a-z0-9_]+ = / {
    declarations = declarations "extern const struct " $3 " " $4 ";\n"
    members[$3] = members[$3] "    &" $4 ",\n"
}

END {
    print "/* Generated from patches/ and checks/ by scripts/registry.awk. */"
    print "#include \"shim/registry.h\"\n\n" declarations
    for (k = 1; k <= kinds; k++)
        print "const struct " kind[k] " *const all_" plural[k] "[] = {\n" members[kind[k]] "    NULL,\n};\n"
    print "struct fix_record fix_records[COUNT_OF(all_fixes)];"
}
