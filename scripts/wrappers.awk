# Turn the descriptions in wrappers/*/*.api into C. docs/adding-a-fix.md gives their syntax.
#
#   awk -v api=mpi -v out=DIR -f scripts/wrappers.awk wrappers/*/*.api
#
# writes, for that one API:
#   DIR/functions/mpi.h      ids, and the library's own functions
#   DIR/calls/mpi.h          a struct for each family's calls
#   DIR/calls/mpi_calls.c    the table of symbols, and the steps that unpack a call
#   DIR/calls/mpi_exports.c  the exported names
#   DIR/calls/mpi.map        its part of the version script
#
# A "symbol" is one signature under one name. Symbol s has name[s], returns[s] and so on, and its
# parameter p has param_type[s, p] and param_name[s, p].

BEGIN {
    for (i = split("mpi opal shmem fabric ucp uct", word); i > 0; i--)
        first_id[word[i]] = "API_" toupper(word[i]) " * IDS_PER_API"
    profiling_prefix["mpi"] = "P"
    profiling_prefix["shmem"] = "p"
    test_of["void *"] = test_of["const void *"] = "buffer"
    test_of["COUNT"] = "count"
    test_of["mpi_type"] = "type"
    test_of["mpi_comm"] = "comm"
    flags_of["buffer"] = "WITH_IN_PLACE | WITH_BOTTOM"
    flags_of["count"] = "WITH_LONG_COUNT"
    flags_of["type"] = "WITH_DERIVED_TYPE"
    flags_of["comm"] = "WITH_CREATED_COMM | WITH_OTHER_COMM"
    flags_of["op"] = "WITH_UNSIGNED_MINMAX"
    flags_of["parts"] = "WITH_TWO_PARTS"
    flags_of["sides"] = "WITH_UNEVEN_SIDES"
    HANDLE = "mpi_(comm|errhandler|group|info|message|op|request|session|type|win)"
}

FNR == 1 { take(); file_api = family = "" }
{ sub(/#.*/, "") }
/^[ \t]*$/ { next }
/^[ \t]/ { statement = statement " " trim($0); next }
{ take(); statement = trim($0); place = FILENAME ":" FNR }

END {
    if (failed)
        exit 1
    take()
    write_functions(out "/functions/" api ".h")
    write_header(out "/calls/" api ".h")
    write_calls(out "/calls/" api "_calls.c")
    write_exports(out "/calls/" api "_exports.c")
    write_versions(out "/calls/" api ".map")
}

function trim(text) {
    gsub(/^[ \t]+|[ \t]+$/, "", text)
    return text
}

function fail(message) {
    print place ": " message | "cat >&2"
    failed = 1
    exit 1
}

function join(list, item) {
    return list == "" ? item : list ", " item
}

function declare(type, identifier) {
    return type (type ~ /\*$/ ? "" : " ") identifier
}

# Reading ------------------------------------------------------------------------------------------

function take(    text, word) {
    text = statement
    statement = ""
    if (split(text, word) == 0)
        return
    if (word[1] == "api") {
        if (!((file_api = word[2]) in first_id))
            fail("there is no API called " file_api)
    } else if (file_api != api)
        return
    else if (word[1] == "include")
        includes = includes "#" text "\n"
    else if (word[1] == "family")
        family = word[2]
    else if (word[1] == "unexported")
        family = ""
    else if (word[1] == "types") {
        sub(/^types +[^ ]+ +/, "", text)
        type_list[word[2]] = text
    } else
        take_function(text)
}

function take_function(text,    head, params, option, word, i, count, types, pair) {
    if (!match(text, /\(.*\)/))
        fail("this is neither a keyword nor a prototype")
    head = substr(text, 1, RSTART - 1)
    params = substr(text, RSTART + 1, RLENGTH - 2)
    for (i = split(substr(text, RSTART + RLENGTH), word); i > 0; i--) {
        split(word[i], pair, "=")
        if (pair[1] !~ /^(nonblocking|init|collective-init|large|as|for|version|indirect|fallback|filtered)$/)
            fail("there is no option called " pair[1])
        option[pair[1]] = pair[2]
    }
    if (!("for" in option))
        return add_forms(head, params, option, "", "")
    if (!(option["for"] in type_list))
        fail("there is no list of types called " option["for"])
    count = split(type_list[option["for"]], types, ",")
    for (i = 1; i <= count; i++) {
        if (split(trim(types[i]), pair, "=") == 1)
            pair[2] = pair[1]
        add_forms(head, params, option, pair[1], pair[2])
    }
}

function add_forms(head, params, option, type_name, type,    base, result, request, other) {
    match(head, /[A-Za-z0-9_@]+$/)
    base = substr(head, RSTART)
    result = trim(substr(head, 1, RSTART - 1))
    gsub(/@/, type_name, base)
    this_function = ("as" in option) ? option["as"] : base
    this_type = type

    add_sizes(base, result, params, "BLOCKING", option)
    sub(/, mpi_status \*status$/, "", params)
    request = ", mpi_request *request"
    if ("nonblocking" in option) {
        other = option["nonblocking"]
        if (other == "")
            other = "I" tolower(substr(base, 1, 1)) substr(base, 2)
        add_sizes(other, result, params request, "NONBLOCKING", option)
    }
    if ("init" in option)
        add_sizes(base "_init", result, params request, "PERSISTENT", option)
    if ("collective-init" in option) {
        params = params ", mpi_info info" request
        add_sizes(base "_init", result, params, "PERSISTENT", option)
        add_symbol("X_" base "_init", "MPIX_" base "_init", result, params, "PERSISTENT", 0, option)
    }
}

function add_sizes(short, result, params, form, option,    prefix, small) {
    prefix = api == "mpi" && short ~ /^[A-Z]/ ? (short ~ /^X_/ ? "MPI" : "MPI_") : ""
    small = add_symbol(short, prefix short, result, params, form, 0, option)
    if ("large" in option)
        plain_form[add_symbol(short "_c", prefix short "_c", result, params, form, 1, option)] = small
}

function add_symbol(short, full, result, params, form, is_large, option,    s, p, spec, count) {
    if ("version" in option && option["version"] !~ /^@@/) {
        short = short "_" substr(option["version"], 2)
        gsub(/\./, "_", short)
    }
    if (short in symbol_called && family == "")
        return symbol_called[short]
    if (short in symbol_called && family_of[symbol_called[short]] != "")
        fail(full " is described twice")
    s = short in symbol_called ? symbol_called[short] : (symbol_called[short] = ++symbols)
    id[s] = short
    name[s] = full
    returns[s] = result
    form_of[s] = form
    large[s] = is_large
    family_of[s] = family
    function_of[s] = this_function
    type_of[s] = this_type
    version[s] = ("version" in option) ? option["version"] : ""
    indirect[s] = "indirect" in option
    filtered[s] = ("filtered" in option) ? option["filtered"] : ""
    fallback[s] = ("fallback" in option) ? option["fallback"] : ""

    count = param_count[s] = params == "void" ? 0 : split(params, spec, ",")
    for (p = 1; p <= count; p++) {
        if (!match(spec[p] = trim(spec[p]), /[ *][A-Za-z0-9_]+(\[\])?$/))
            fail("a parameter of " full " has no name")
        param_name[s, p] = substr(spec[p], RSTART + 1)
        param_type[s, p] = trim(substr(spec[p], 1, RSTART))
        if (sub(/\[\]$/, "", param_name[s, p]))
            param_type[s, p] = param_type[s, p] "[]"
    }
    if (family != "")
        add_to_family(s)
    return s
}

function add_to_family(s,    p) {
    if (!(family in field_count)) {
        families[++family_count] = family
        field_count[family] = 0
    }
    if (!(this_function in function_family)) {
        functions[++function_count] = this_function
        function_family[this_function] = family
    }
    for (p = 1; p <= param_count[s]; p++) {
        view(s, param_type[s, p], param_name[s, p])
        add_field(param_name[s, p], FIELD)
        if (param_type[s, p] == "COUNTS")
            has_arrays[s] = 1
    }
    if (has_result(s)) {
        view(s, returns[s], "result")
        add_field("result", FIELD)
    }
}

function add_field(field, type) {
    if (!((family, field) in field_type)) {
        field_type[family, field] = type
        fields[family, ++field_count[family]] = field
    } else if (field_type[family, field] != type)
        fail(field " is " type " here, but " field_type[family, field] " elsewhere in its family")
}

# Hooks return an int. Any other result travels in the call.
function has_result(s) {
    return returns[s] != "int" && returns[s] != "void"
}

# A parameter from each side:
#   ABI     its type in the library's function      OWN     its type in our typed call of that
#   FIELD   its type in the call's struct           CLEAN   what follows our call
#   PACK    the field, from the argument            UNPACK  the argument, from the field
function view(s, type, arg,    kind) {
    ABI = FIELD = type
    OWN = CLEAN = ""
    PACK = arg
    UNPACK = "call->" arg
    if (type == "COUNT") {
        FIELD = "mpi_count"
        ABI = large[s] ? FIELD : "int"
        UNPACK = "(" ABI ")" UNPACK
    } else if (type == "COUNTS") {
        FIELD = "union mpi_counts"
        ABI = large[s] ? "const mpi_count *" : "const int *"
        kind = large[s] ? ".wide" : ".narrow"
        PACK = "(union mpi_counts){" kind " = " arg "}"
        UNPACK = UNPACK kind
    } else if (type ~ "^" HANDLE "$") {
        PACK = "(" type ")mpi_clean_handle((intptr_t)" arg ")"
    } else if (type ~ HANDLE "( \\*|\\[\\])$") {
        match(type, HANDLE)
        kind = substr(type, RSTART, RLENGTH)
        ABI = FIELD = substr(type, 1, RSTART - 1) "struct " kind "_cell *"
        if (type ~ /\*$/) {
            OWN = type
            CLEAN = "    *" arg " = (" kind ")mpi_clean_handle((intptr_t)*" arg ");\n"
        }
    } else if (type == "TYPE") {
        ABI = type_of[s]
        FIELD = "uint64_t"
        PACK = "bits_of(&" arg ", sizeof " arg ")"
        UNPACK = "(union { uint64_t bits; " ABI " value; }){" UNPACK "}.value"
    } else if (type ~ /TYPE/) {
        sub(/TYPE/, type_of[s], ABI)
        sub(/TYPE/, "void", FIELD)
    }
    if (OWN == "")
        OWN = ABI
}

# The parameters of s as declarations ("abi", "own") or as arguments ("names", "cast", "unpack").
function list(s, how,    p, text, arg) {
    for (p = 1; p <= param_count[s]; p++) {
        view(s, param_type[s, p], arg = param_name[s, p])
        if (how == "abi" || how == "own")
            text = join(text, declare(how == "abi" ? ABI : OWN, arg))
        else if (how == "unpack")
            text = join(text, UNPACK)
        else
            text = join(text, how == "cast" && OWN != ABI ? "(" ABI ")" arg : arg)
    }
    return text
}

function prototype(s, identifier, params) {
    view(s, returns[s], "result")
    return declare(ABI, identifier) "(" (params == "" ? "void" : params) ")"
}

function is_exported(s) {
    return family_of[s] != "" && !indirect[s]
}

function call_type(s) {
    return "struct " family_of[s] "_call"
}

# The header ---------------------------------------------------------------------------------------

function begin_file(file) {
    print "/* Generated from wrappers/ by scripts/wrappers.awk. */" > file
    if (file ~ /\.c$/)
        print "#include \"calls/" api ".h\"\n#include \"shim/catalogue/dispatch.h\"\n#include \"shim/libraries/library.h\"" > file
}

function write_functions(file,    s, f) {
    begin_file(file)
    print "#pragma once\n#include \"shim/loader/symbol.h\"" > file
    if (api == "mpi")
        print "#include \"shim/libraries/abi/mpi.h\"" > file
    print includes "#pragma GCC visibility push(hidden)\n" > file
    print "enum {\n    BEFORE_" api " = " first_id[api] " - 1," > file
    for (s = 1; s <= symbols; s++)
        print "    SYMBOL_" id[s] "," > file
    for (f = 1; f <= function_count; f++)
        print "    CALL_" functions[f] "," > file
    for (f = 1; f <= family_count; f++)
        print "    FAMILY_" families[f] "," > file
    print "};\n" > file
    print "extern const struct api_calls " api "_calls;" > file
    print "extern const struct symbol " api "_symbols[];" > file
    print "extern any_fn " api "_functions[];\n" > file
    print "/* Whether the library has a function. */" > file
    print "#define " api "_has(name) (" api "_functions[SYMBOL_##name % IDS_PER_API] != NULL)\n" > file
    for (s = 1; s <= symbols; s++)
        write_own_call(file, s)
    print "\n#pragma GCC visibility pop" > file
}

function write_header(file,    s, f) {
    begin_file(file)
    print "#pragma once\n#include \"functions/" api ".h\"\n#include \"shim/hooks/call.h\"" > file
    print "#pragma GCC visibility push(hidden)\n" > file
    for (f = 1; f <= family_count; f++)
        write_family(file, families[f])
    for (f = 1; f <= function_count; f++)
        print "typedef " function_family[functions[f]] "_hook hook_" functions[f] ";" > file
    for (s = 1; s <= symbols; s++)
        if (fallback[s] != "")
            print family_of[s] "_hook " fallback[s] ";" > file
        else if (indirect[s])
            print through(s) ";" > file
    print "\n#pragma GCC visibility pop" > file
}

function write_family(file, family,    f, field) {
    print "struct " family "_call {\n    union {\n        struct call head;\n        struct {" > file
    print "            const struct symbol *symbol;\n            const void *caller;" > file
    print "        };\n    };" > file
    for (f = 1; f <= field_count[family]; f++) {
        field = fields[family, f]
        print "    " declare(field_type[family, field], field) ";" > file
    }
    print "};\ntypedef int " family "_hook(struct " family "_call *call, const struct step *next);\n" > file
}

function write_own_call(file, s,    p, invoke, clean) {
    print "\ntypedef " prototype(s, "fn_" id[s], list(s, "abi")) ";" > file
    if (indirect[s])
        return
    for (p = 1; p <= param_count[s]; p++) {
        view(s, param_type[s, p], param_name[s, p])
        clean = clean CLEAN
    }
    invoke = "((fn_" id[s] " *)" api "_functions[" s - 1 "])(" list(s, "cast") ");"
    print "static inline " prototype(s, (api == "mpi" ? "mpi_" : "real_") id[s], list(s, "own")) "\n{" > file
    if (clean != "")
        print "    const int error = " invoke "\n" clean "    return error;\n}" > file
    else
        print "    " (returns[s] == "void" ? "" : "return ") invoke "\n}" > file
}

function through(s,    params) {
    params = list(s, "abi")
    return prototype(s, "through_" id[s], "fn_" id[s] " *target, const void *caller" (params == "" ? "" : ", " params))
}

# The table and the last steps ---------------------------------------------------------------------

function write_calls(file,    s) {
    begin_file(file)
    if (api == "mpi")
        print "#include \"wrappers/fallbacks/large_count.h\"" > file
    print "\nany_fn " api "_functions[" symbols + 1 "];\n" > file
    print "const struct symbol " api "_symbols[] = {" > file
    for (s = 1; s <= symbols; s++)
        write_symbol(file, s)
    print "    {.name = \"\"},\n};" > file
    for (s = 1; s <= symbols; s++)
        if (family_of[s] != "")
            write_unpacker(file, s)
    for (s = 1; s <= symbols; s++)
        if (is_exported(s) && large[s])
            write_large_count_fallback(file, s)
        else if (indirect[s])
            write_through(file, s)

    print "\nstatic any_fn unpacker(unsigned symbol)\n{\n    switch (symbol) {" > file
    for (s = 1; s <= symbols; s++)
        if (family_of[s] != "")
            print "    case SYMBOL_" id[s] ": return (any_fn)unpack_" id[s] ";" > file
    print "    default: return NULL;\n    }\n}" > file
    print "\nstatic any_fn fallback(unsigned symbol)\n{\n    switch (symbol) {" > file
    for (s = 1; s <= symbols; s++)
        if (is_exported(s) && (large[s] || fallback[s] != ""))
            print "    case SYMBOL_" id[s] ": return (any_fn)" (large[s] ? "fall_back_" id[s] : fallback[s]) ";" > file
    print "    default: return NULL;\n    }\n}" > file
    print "\nconst struct api_calls " api "_calls = {" api "_symbols, " symbols + 0 ", " api "_functions, unpacker, fallback};" > file
}

function write_symbol(file, s,    row, type, tag, tests, t) {
    row = "\"" name[s] "\", .id = SYMBOL_" id[s] ", .api = API_" toupper(api) ", .form = " form_of[s]
    if (family_of[s] != "")
        row = row ", .function = CALL_" function_of[s] ", .family = FAMILY_" family_of[s]
    if (large[s])
        row = row ", .large = true"
    for (t = split(filtered[s], tests, ","); t > 0; t--)
        row = row (tests[t + 1] == "" ? ", .tested_flags = " : " | ") flags_of[tests[t]]
    if (tag = version[s]) {
        sub(/^@+/, "", tag)
        row = row ", .version = \"" tag "\""
    }
    if (type = type_of[s])
        row = row ", .type_size = sizeof(" type "), .type_kind = " \
              (type ~ /float|double/ ? "TYPE_REAL" : "(" type ")-1 > 0 ? TYPE_UNSIGNED : TYPE_SIGNED")
    print "    {" row "}," > file
}

function write_unpacker(file, s,    invoke) {
    invoke = "((fn_" id[s] " *)next->run)(" list(s, "unpack") ");"
    print "\nstatic int unpack_" id[s] "(" call_type(s) " *call, const struct step *next)\n{" > file
    print "    (void)call;" > file
    view(s, returns[s], "result")
    if (returns[s] == "int")
        print "    return " invoke "\n}" > file
    else if (returns[s] == "void")
        print "    " invoke "\n    return 0;\n}" > file
    else
        print "    " declare(ABI, "result") " = " invoke "\n    call->result = " PACK ";\n    return 0;\n}" > file
}

# A _c form on a library that has none: next->run is the plain form.
function write_large_count_fallback(file, s,    p) {
    print "\nstatic int fall_back_" id[s] "(" call_type(s) " *call, const struct step *next)\n{" > file
    print "    const struct step plain[] = {{(any_fn)unpack_" id[plain_form[s]] "}, *next};" > file
    for (p = 1; p <= param_count[s]; p++)
        if (param_type[s, p] == "COUNT")
            print "    if (!fits_int(call->" param_name[s, p] "))\n        return large_count_refuse(call->symbol);" > file
    print "    return " (has_arrays[s] ? "large_count_" family_of[s] "_arrays" : "pass_on") "(call, plain);\n}" > file
}

# Every field is assigned by name: a compiler clears a large struct with a slow string instruction.
function write_description(file, s, steps,    p, f, field, value, family) {
    family = family_of[s]
    for (p = 1; p <= param_count[s]; p++) {
        view(s, param_type[s, p], param_name[s, p])
        value[param_name[s, p]] = PACK
    }
    print "    " call_type(s) " described, *const call = &described;" > file
    print "    call->symbol = &" api "_symbols[" s - 1 "];\n    call->caller = caller;" > file
    for (f = 1; f <= field_count[family]; f++) {
        field = fields[family, f]
        print "    call->" field " = " (field in value ? value[field] : "(" field_type[family, field] "){0}") ";" > file
    }
    view(s, returns[s], "result")
    print "    " (returns[s] == "int" ? "return " : "") "pass_on(call, " steps ");" > file
    print (has_result(s) ? "    return " UNPACK ";\n}" : "}") > file
}

function jump(s, target, indent,    invoke) {
    invoke = "((fn_" id[s] " *)" target ")(" list(s, "names") ");"
    return indent (returns[s] == "void" ? "{ " invoke " return; }" : "return " invoke)
}

function write_through(file, s) {
    print "\n" through(s) "\n{" > file
    print "    struct chain chain = chain_to(&" api "_symbols[" s - 1 "], (any_fn)target);" > file
    print "    dispatch_chain(&chain, NULL);\n    const struct step *const steps = chain.steps;" > file
    write_description(file, s, "steps")
}

# The exported names -------------------------------------------------------------------------------

function write_exports(file,    s) {
    begin_file(file)
    for (s = 1; s <= symbols; s++) {
        if (!is_exported(s))
            continue
        print "\nstatic struct route_cache caches_" id[s] "[" (api in profiling_prefix ? 2 : 1) "];" > file
        write_router(file, s)
        write_export(file, s, name[s], 0)
        if (api in profiling_prefix && (api != "mpi" || name[s] ~ /^MPI/))
            write_export(file, s, profiling_prefix[api] name[s], 1)
    }
}

function forward(s, callee, more) {
    return (returns[s] == "void" ? "" : "return ") callee id[s] "(" join(list(s, "names"), more) ");"
}

function write_helper(file, s, inlining, prefix, more,    params) {
    params = more == "" ? list(s, "abi") : join(list(s, "abi"), more)
    print "\n__attribute__((" inlining ")) static " (inlining == "noinline" ? "" : "inline ") prototype(s, prefix id[s], params) "\n{" > file
}

# The search stands apart, so that the usual hooked call saves no registers for it.
function write_router(file, s) {
    write_helper(file, s, "always_inline", "describe_", "const void *caller, const struct step *steps")
    write_description(file, s, "steps")

    write_helper(file, s, "noinline", "search_", "const void *caller")
    print "    const struct symbol *symbol = &" api "_symbols[" s - 1 "];" > file
    print "    const bool profiling = current_call.cache != caches_" id[s] ";" > file
    print "    const struct route *route = route_of(current_call.cache, symbol, profiling, caller, dispatch_route);" > file
    print "    if (route->direct)\n" jump(s, "route->direct", "        ") > file
    print "    if (route->steps[0].run)\n        " forward(s, "describe_", "caller, route->steps") > file
    if (returns[s] == "int")
        print "    return library_lacks(symbol);\n}" > file
    else
        print "    else\n        library_lacks(symbol);\n" (has_result(s) ? "    return 0;\n}" : "}") > file

    write_helper(file, s, "noinline", "route_", "")
    print "    const void *const caller = current_call.caller;" > file
    print "    const struct route *const route = route_known(current_call.cache, caller);" > file
    print "    if (route && route->direct)\n" jump(s, "route->direct", "        ") > file
    print "    if (LIKELY(route && route->steps[0].run))\n        " forward(s, "describe_", "caller, route->steps") > file
    print "    else\n        " forward(s, "search_", "caller") "\n}" > file
}

function write_filter(file, s,    p, kind, test) {
    test = "filter"
    for (p = 1; p <= param_count[s]; p++) {
        kind = param_type[s, p] in test_of ? test_of[param_type[s, p]] : "none"
        if (filtered[s] ~ kind)
            test = test " && !" kind "_shows(filter, " param_name[s, p] ")"
        if (filtered[s] ~ /op/ && param_name[s, p] ~ /^(target_|data)type$/)
            test = test " && !op_shows(filter, op, " param_name[s, p] ")"
        if (filtered[s] ~ /parts/ && param_name[s, p] ~ /^(target_|data)type$/)
            test = test " && !parts_show(filter, " param_name[s, p] ")"
        if (filtered[s] ~ /sides/ && param_name[s, p] == "target_type")
            test = test " && !sides_show(filter, origin_count, origin_type, target_count, target_type)"
        if (filtered[s] ~ /sides/ && param_name[s, p] == "recvtype")
            test = test " && !sides_show(filter, 0, sendtype, 0, recvtype)"
    }
    print "    const struct filter *const filter = cache->filter;\n    if (LIKELY(" test "))" > file
    print jump(s, "filter->target", "        ") > file
}

# The C name differs from the exported one, which a library's header may declare or define away.
function write_export(file, s, exported, profiling,    own, label) {
    own = "export_" id[s] (profiling ? "_profiling" : "")
    label = version[s] == "" ? exported : own
    print "\nEXPORT " prototype(s, own, list(s, "abi")) " __asm__(\"" label "\");" > file
    print prototype(s, own, list(s, "abi")) "\n{" > file
    print "    struct route_cache *const cache = &caches_" id[s] "[" profiling "];" > file
    print "    const any_fn direct = cache->direct;\n    if (LIKELY(direct))" > file
    print jump(s, "direct", "        ") > file
    if (filtered[s] != "")
        write_filter(file, s)
    print "    current_call = (struct current_call){cache, __builtin_return_address(0)};" > file
    print jump(s, "route_" id[s], "    ") "\n}" > file
    if (version[s] != "")
        print "__asm__(\".symver " own ", " exported version[s] "\");" > file
}

function write_versions(file,    s, tag, names, tags, count, t) {
    begin_file(file)
    for (s = 1; s <= symbols; s++) {
        if (!is_exported(s) || (tag = version[s]) == "")
            continue
        sub(/^@+/, "", tag)
        if (!(tag in names))
            tags[++count] = tag
        names[tag] = names[tag] " " name[s] ";"
    }
    for (t = 1; t <= count; t++)
        print tags[t] " { global:" names[tags[t]] (t == 1 ? " local: export_*;" : "") " };" > file
}
