# Tests, benchmarks and the demo. Each installs the packages that it lacks.

unit_programs := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
test_tools := $(BUILD)/tests/limit $(BUILD)/tests/witness $(BUILD)/tests/yield.so \
              $(BUILD)/tests/one_session.so
slow_folders := tests/apps/% tests/site/% tests/sweeps/%
suites := $(filter-out $(slow_folders),$(sort $(wildcard tests/*/*.bats tests/fixes/*/*.bats)))
lists = $(patsubst %,scripts/packages/%.txt,$(1))
test_lists := $(filter-out $(call lists,apps site lint),$(wildcard scripts/packages/*.txt))

export BUILD

.PHONY: test-tools unit-programs test test-unit test-faults test-apps test-sweeps test-older \
        bench demo

test-tools: all $(test_tools)
unit-programs: $(unit_programs)

# The packages come first, so the build is a second make.
prepare = @scripts/setup $(1) && $(MAKE) --no-print-directory -j"$$(nproc)" test-tools $(2)

test: ## unit tests, every fix on real stacks, and the loader's hazards
	$(call prepare,$(test_lists),unit-programs)
	@scripts/fault-tests $(BUILD)/tests/$@ main
	@scripts/run-tests $(unit_programs) $(suites) $(BUILD)/tests/$@/*.bats

test-unit: unit-programs ## the unit tests alone
	@scripts/run-tests $(unit_programs)

test-faults: test-tools ## the reproducers named in FAULTS, on all the stacks that they list
	@scripts/fault-tests $(BUILD)/tests/$@ all $(FAULTS)
	@scripts/run-tests $(BUILD)/tests/$@/*.bats

test-apps: ## third-party programs, bare and mended
	$(call prepare,$(test_lists) $(call lists,apps))
	@scripts/run-tests $(wildcard tests/apps/*.bats)

test-sweeps: ## the slow tests: further releases, and every fix forced on over the main stacks
	$(call prepare,$(test_lists))
	@scripts/fault-tests $(BUILD)/tests/$@ further
	@scripts/run-tests $(sort $(wildcard tests/sweeps/*.bats)) $(BUILD)/tests/$@/*.bats

test-older: ## every fix forced on over older releases; run it before a release
	$(call prepare,$(test_lists))
	@scripts/run-tests $(wildcard tests/sweeps/older/*.bats)

BENCH ?= $(sort $(basename $(notdir $(wildcard tests/bench/*.sh))))
bench: ## each cost beside its baseline; BENCH=unpack runs one
	$(call prepare,$(test_lists) $(call lists,apps))
	@set -e; for name in $(BENCH); do tests/bench/$$name.sh; done

demo: ## real faults, bare and mended, side by side
	$(call prepare,$(call lists,build demo))
	@scripts/demo

$(BUILD)/tests/limit $(BUILD)/tests/witness: $(BUILD)/tests/%: tests/lib/%.c
	@mkdir -p $(@D) && $(CC) -O1 -o $@ $<

$(BUILD)/tests/yield.so $(BUILD)/tests/one_session.so: $(BUILD)/tests/%.so: tests/lib/%.c
	@mkdir -p $(@D) && $(CC) -O1 -shared -fPIC -o $@ $< -ldl

# An archive, so that a test links only the part of the command that it calls.
$(BUILD)/tests/core.a: $(core_objects) $(filter-out %/main.o,$(cli_objects))
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/unit/%: tests/unit/%.c $(BUILD)/tests/core.a
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(CC) -std=gnu11 $(PROJECT_CPPFLAGS) $(CPPFLAGS) -Wall $(CFLAGS) $(LDFLAGS) -MMD -MP -o $@ $< \
	    $(BUILD)/tests/core.a -pthread -lcmocka -lm $(CORE_LIBS) $(CLI_LIBS)

-include $(unit_programs:=.d)
