# Builds everything under build/, laid out as it is installed. README.md lists the targets.

PREFIX ?= /usr/local
TARGET_GCC ?= gcc
CXXFLAGS ?= -O2
B := build
LIB := $(B)/lib/callheat

# Without -j, use every core; a parent's jobserver or the user's own -j wins.
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

COMPILE = $(CXX) -std=c++23 -Wall -Wextra -Wno-missing-field-initializers -fPIC -MMD -MP \
  -fvisibility=hidden -fvisibility-inlines-hidden -I. -Iinclude \
  $(CPPFLAGS) $(CXXFLAGS)
objects = $(patsubst %.cc,$(B)/obj/$(1)%.o,$(sort $(shell find $(2) -name "*.cc")))

.PHONY: all plugin install clean deps demo check check-unit check-compiler check-tool check-long \
  check-host-compiler lint format docs
.DELETE_ON_ERROR:

RUNTIMES := $(LIB)/libcallheat-profile.a $(LIB)/libcallheat-heap.a $(LIB)/libcallheat-hook.so
all: $(B)/bin/callheat $(RUNTIMES) plugin

# `make deps GOAL` must finish installing before anything is compiled.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))
deps:
	scripts/install-packages build check
check-host-compiler: | $(AFTER_DEPS)
	@scripts/check-compiler --host $(CXX)

# The plugin is linked in steps, which LTO objects do not survive.
$(B)/obj/core/%.o: override CXXFLAGS += -fno-lto
$(B)/obj/%.o: %.cc | check-host-compiler
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Arguments: the header to precompile, and further flags. Objects include the target's basename.
define precompile
@mkdir -p $(@D)
echo '#include "$(1)"' >$(basename $@)
$(COMPILE) $(2) -x c++-header $(basename $@) -o $@
endef
$(B)/obj/headers.h.gch: core/support/precompiled.h | check-host-compiler
	$(call precompile,$<,-fno-lto)
$(call objects,,core tool): $(B)/obj/%.o: %.cc $(B)/obj/headers.h.gch
	@mkdir -p $(@D)
	$(COMPILE) -include $(B)/obj/headers.h -c $< -o $@

$(B)/obj/libcore.a: $(call objects,,core)
	rm -f $@ && $(AR) rcs $@ $^

# The system's libstdc++ may be older than the compiler's, so the tool carries its own.
$(B)/bin/callheat: $(call objects,,tool) $(B)/obj/libcore.a
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -static-libstdc++ -static-libgcc $^ -ldw -lelf -lzstd -o $@

# The runtimes are linked into C programs too, so they use nothing from libstdc++. They are not
# built with the user's CXXFLAGS, which may ask for LTO or for checks that need that library.
$(B)/obj/runtime/%.o: override CXXFLAGS = -O2 -g0 -fno-rtti -fno-threadsafe-statics \
  -Wno-prio-ctor-dtor -fcf-protection $(RUNTIME_FLAGS)
$(B)/obj/runtime/profile/%.o: RUNTIME_FLAGS += -fno-exceptions -fno-plt -fno-stack-protector \
  -fno-tree-loop-distribute-patterns -finline-stringops -U_GLIBCXX_ASSERTIONS
$(B)/obj/runtime/heap/%.o: RUNTIME_FLAGS += -fno-exceptions -fno-plt -fno-builtin -fPIE
$(LIB)/libcallheat-profile.a: $(call objects,,runtime/profile)
$(LIB)/libcallheat-heap.a: $(call objects,,runtime/heap)
$(LIB)/%.a:
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

# Loaded into every process of a build, so it has no C library and none of the user's flags.
$(LIB)/libcallheat-hook.so: tool/hook/audit-library.c tool/hook/protocol.h | check-host-compiler
	@mkdir -p $(@D)
	$(CXX) -x c -std=c23 -O2 -Wall -Wextra -I. -fPIC -shared -nostdlib -ffreestanding \
	  -fno-stack-protector -fcf-protection -Wl,-z,defs $< -o $@

# One plugin for each GCC version, always compiled by $(CXX) against that version's headers, which
# are precompiled. GCC 16 wrongly reports a mismatched delete for the frames of std::generator.
define plugin_rules
plugin: $(LIB)/gcc-$(2)/callheat.so
PLUGIN_FLAGS_$(2) := -fno-rtti -fno-lto -Wno-mismatched-new-delete \
  -isystem "$(shell $(1) -print-file-name=plugin)/include"
$(B)/obj/gcc-$(2)/headers.h.gch: compat/gcc-headers.h | check-host-compiler
	@scripts/check-compiler $(1)
	$$(call precompile,$$<,$$(PLUGIN_FLAGS_$(2)))
$(B)/obj/gcc-$(2)/%.o: %.cc $(B)/obj/gcc-$(2)/headers.h.gch
	@mkdir -p $$(@D)
	$$(COMPILE) $$(PLUGIN_FLAGS_$(2)) -include $(B)/obj/gcc-$(2)/headers.h -c $$< -o $$@
$(LIB)/gcc-$(2)/callheat.so: $(call objects,gcc-$(2)/,compat gimple ipa plugin) $(B)/obj/libcore.a
	@mkdir -p $$(@D)
	scripts/link-plugin $$@ '$(1)' $$^ -- $$(CXX) $$(CXXFLAGS) $$(LDFLAGS)
endef
SYSTEM_VERSION := $(shell gcc -dumpfullversion)
TARGET_VERSION := $(shell $(TARGET_GCC) -dumpfullversion)
$(eval $(call plugin_rules,gcc,$(SYSTEM_VERSION)))
ifneq ($(TARGET_VERSION),$(SYSTEM_VERSION))
$(eval $(call plugin_rules,$(TARGET_GCC),$(TARGET_VERSION)))
endif

install: all
	install -D -m 755 $(B)/bin/callheat "$(DESTDIR)$(PREFIX)/bin/callheat"
	mkdir -p "$(DESTDIR)$(PREFIX)/lib" "$(DESTDIR)$(PREFIX)/share"
	cp -R --remove-destination $(LIB) "$(DESTDIR)$(PREFIX)/lib/"
	cp -R share/. "$(DESTDIR)$(PREFIX)/share/"
ifeq ($(PLUGIN_LINK),yes)
	mkdir -p "$(DESTDIR)$$($(TARGET_GCC) -print-file-name=plugin)"
	ln -sfr "$(DESTDIR)$(PREFIX)/lib/callheat/gcc-$(TARGET_VERSION)/callheat.so" \
	  "$(DESTDIR)$$($(TARGET_GCC) -print-file-name=plugin)/callheat.so"
endif

clean:
	rm -rf $(B)

include testsuite/rules.mk

-include $(shell find $(B)/obj -name '*.d' 2>/dev/null)
