# The demo, the checks and the lint. The Makefile includes this file.

TEST_GOALS := demo check check-unit check-compiler check-tool check-long check-packages \
  check-fuzz check-sanitizers lint format docs
.PHONY: $(TEST_GOALS) after-deps test-programs fuzzers

FUZZ_CXX ?= clang++-22
FUZZ_SECONDS ?= 20
LONG_SEEDS ?= 1000
LONG_CONFIGS ?= rotate
PACKAGE_ARGS ?=

TARGET_GXX ?= $(patsubst ./%,%,$(dir $(TARGET_GCC)))$(subst gcc,g++,$(notdir $(TARGET_GCC)))
TEST_ENV = CALLHEAT="$(abspath $(B))/bin/callheat" CALLHEAT_SCRAMBLE="$(abspath $(B))/test/scramble" \
  CALLHEAT_UNIT_TESTS="$(abspath $(B))/test/unit" TEST_OUTPUT="$(abspath $(B))/test/dejagnu" \
  CC="$(TARGET_GCC)" CXX="$(TARGET_GXX)"

# Optimizing the tests takes far longer than running them.
$(B)/obj/testsuite/%.o: override CXXFLAGS += -O0 -DCALLHEAT_FIXTURES='"testsuite/profiles"'
$(B)/test/unit: $(call objects,,testsuite/unit testsuite/property) $(B)/obj/libcore.a
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -lrapidcheck -lgtest_main -lgtest -pthread -o $@
$(B)/test/scramble: $(B)/obj/testsuite/scramble.o $(B)/obj/libcore.a
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ -o $@
test-programs: $(B)/test/unit $(B)/test/scramble

FUZZERS := $(patsubst testsuite/fuzz/%.cc,$(B)/fuzz/%,$(wildcard testsuite/fuzz/*.cc))
fuzzers: $(FUZZERS)
$(FUZZERS): $(B)/fuzz/%: $(B)/obj/testsuite/fuzz/%.o $(B)/obj/libcore.a
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -fsanitize=fuzzer $^ -o $@

ifneq ($(AFTER_DEPS),)

# The compiler may not be installed yet, and the plugin's path has its version, so make runs again.
$(TEST_GOALS): after-deps
	@:
after-deps: deps
	@$(MAKE) --no-print-directory $(filter $(TEST_GOALS),$(MAKECMDGOALS))

else

demo: all
	@$(TEST_ENV) examples/demo $(B)/demo

check-unit: $(B)/test/unit
check-compiler: all
check-tool: all $(B)/test/scramble
check-unit check-compiler check-tool:
	@$(TEST_ENV) testsuite/run-suites $(@:check-%=%)
check: all test-programs
	@$(TEST_ENV) testsuite/run-suites unit compiler tool

check-long: all $(B)/test/scramble
	@$(TEST_ENV) MAKE="$(MAKE)" scripts/check-long $(B) $(LONG_SEEDS) $(LONG_CONFIGS)

check-packages: all
	@$(TEST_ENV) testsuite/packages/run.py $(PACKAGE_ARGS)

check-fuzz:
	$(MAKE) B=$(B)/fuzzing CXX=$(FUZZ_CXX) fuzzers \
	  CXXFLAGS='-O1 -g -w -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	testsuite/fuzz/run $(B)/fuzzing/fuzz $(FUZZ_SECONDS)

check-sanitizers: all
	@$(TEST_ENV) MAKE="$(MAKE)" scripts/check-sanitizers $(B)

lint: $(B)/bin/callheat
	$(B)/bin/callheat options --markdown | diff -u docs/options.md - || \
	  { echo "docs/options.md is out of date: run 'make docs'" >&2; exit 1; }
	scripts/lint

format:
	scripts/lint --format

docs: $(B)/bin/callheat
	$(B)/bin/callheat options --markdown > docs/options.md

endif
