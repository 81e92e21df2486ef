# Formatting, linters and the type check. FILES=... narrows format and lint to some files.

.PHONY: format lint type-check

format: ## rewrite the C files in the project's format
	@scripts/lint --format $(FILES)

lint: generate ## the direction of includes; clang-format, clang-tidy and shellcheck, on the tests too
	@scripts/check-includes
	@GENERATED=$(GENERATED) scripts/lint $(FILES)

type-check: ## compile the source with every warning an error
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/type-check CFLAGS='-O2 -Werror' all

compile_commands.json: ## a compile database for editors; needs bear
	bear -- $(MAKE) --always-make all
