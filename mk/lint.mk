# Formatting, linters and the type check. FILES=... narrows format and lint to some files.

.PHONY: format lint type-check type-check-deep

format: ## rewrite the C files in the project's format
	@scripts/lint --format $(FILES)

lint: generate ## the direction of includes; clang-format, clang-tidy and shellcheck, on the tests too
	@scripts/check-includes
	@GENERATED=$(GENERATED) scripts/lint $(FILES)

type-check: type-check-deep ## compile the source with every warning an error
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/type-check CFLAGS='-O2 -Werror' all

# A site builds the generator with its own MPI, so it is checked against both kinds of header.
type-check-deep:
	@set -e; for mpi in mpich ompi-c; do \
	    headers=$$(pkg-config --cflags-only-I $$mpi); \
	    $(CC) -std=gnu11 $(WARNINGS) -Werror -fsyntax-only -I. \
	        $$(echo "$$headers" | sed 's/-I/-isystem /g') deep/*.c deep/*/*.c; \
	done

compile_commands.json: ## a compile database for editors; needs bear
	bear -- $(MAKE) --always-make all
