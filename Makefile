# `make help` lists the targets. Plain `make` installs nothing and needs no root.

MAKEFLAGS += --no-builtin-rules

BUILD ?= build
CFLAGS ?= -O2 -g
AWK ?= awk
VERSION := $(shell cat VERSION)

GENERATED := $(BUILD)/generated
APIS := mpi opal shmem fabric ucp uct
WARNINGS := -Wall -Wextra -Wconversion -Wmissing-prototypes -Wstrict-prototypes
PROJECT_CPPFLAGS := -D_GNU_SOURCE -DMPIMEND_VERSION='"$(VERSION)"' -I. -I$(GENERATED)
COMPILE = $(CC) -std=c11 $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) -fPIC -fvisibility=hidden \
          -fno-strict-aliasing $(CFLAGS) -MMD -MP

sources := $(sort $(shell find shim wrappers checks patches -name '*.c' ! -path wrappers/loader.c))
descriptions := $(sort $(wildcard wrappers/*/*.api))
call_headers := $(APIS:%=$(GENERATED)/calls/%.h) $(APIS:%=$(GENERATED)/functions/%.h)
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(patsubst $(BUILD)/%,%,$(1)))

# The command and the unit tests link the core, but must not export what the library does.
core_sources := $(sources) $(GENERATED)/registry.c $(APIS:%=$(GENERATED)/calls/%_calls.c)
export_sources := wrappers/loader.c $(APIS:%=$(GENERATED)/calls/%_exports.c)
cli_sources := $(wildcard cli/*.c cli/*/*.c)
core_objects := $(call objects_of,$(core_sources))
export_objects := $(call objects_of,$(export_sources))
cli_objects := $(call objects_of,$(cli_sources))

# Before glibc 2.34, dlsym is in libdl and pthread_once in libpthread.
CORE_LIBS := -Wl,--as-needed -ldl -lpthread
CLI_LIBS := -ljansson -lelf

.PHONY: all library clean help
.DELETE_ON_ERROR:
.PRECIOUS: $(BUILD)/headers-%.ok

all: $(BUILD)/libmpimend.so $(BUILD)/mpimend ## build the library and the command
library: $(BUILD)/libmpimend.so ## build the library alone

$(BUILD)/libmpimend.so: $(core_objects) $(export_objects) $(GENERATED)/versions.map
	@echo "  LINK  $@"
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-z,defs,-z,nodelete,-soname,libmpimend.so \
	    -Wl,--version-script=$(GENERATED)/versions.map -o $@ $(filter %.o,$^) $(CORE_LIBS)

$(BUILD)/mpimend: $(cli_objects) $(core_objects)
	@echo "  LINK  $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS) $(CLI_LIBS)

# Thousands of forwarders: lines are all the debugging information that is worth their time.
$(BUILD)/objects/generated/%.o: $(GENERATED)/%.c | $(call_headers) $(BUILD)/headers-library.ok
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(COMPILE) $(if $(filter -g,$(CFLAGS)),-g1) -c -o $@ $<

$(BUILD)/objects/%.o: %.c | $(call_headers) $(BUILD)/headers-library.ok
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(COMPILE) -c -o $@ $<

$(cli_objects): | $(BUILD)/headers-command.ok
$(call objects_of,wrappers/loader.c cli/main.c): VERSION

$(BUILD)/headers-%.ok: scripts/check-headers
	@scripts/check-headers $* $(CC) $(CPPFLAGS) && mkdir -p $(@D) && touch $@

# The generators always run, which sees a file that was removed too. They replace only what changed.
$(call_headers) $(GENERATED)/versions.map $(filter $(GENERATED)/%,$(core_sources) $(export_sources)): \
    generate ;

.PHONY: generate
generate:
	@AWK='$(AWK)' scripts/generate $(GENERATED) '$(APIS)' '$(descriptions)' '$(sources)'

clean: ## remove all that was built
	rm -rf $(BUILD) compile_commands.json

help: ## list the targets
	@$(AWK) -F ':.*## ' '/^[a-z_.-]+:.*## / { printf "  %-22s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

include $(wildcard mk/*.mk)
-include $(patsubst %.o,%.d,$(core_objects) $(export_objects) $(cli_objects))
