# Installation and packages.

PREFIX ?= /usr/local
export PREFIX DESTDIR

.PHONY: install uninstall deb dist test-site

install: all ## install under PREFIX (/usr/local), in DESTDIR if set; safe under running jobs
	@scripts/install

uninstall: ## remove that again, but for a site file that you changed
	@scripts/install --remove

deb: all ## a Debian package, in build/
	@scripts/make-deb

dist: ## a release tarball and its Spack recipe, in build/
	@scripts/make-release

test-site: ## packages, module files, Slurm, other architectures and glibc 2.17
	$(call prepare,$(test_lists) $(call lists,site))
	@scripts/run-tests $(wildcard tests/site/*.bats)
