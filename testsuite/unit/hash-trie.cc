#include "runtime/profile/hash-trie.h"
#include "callheat/live-format.h"
#include "runtime/profile/arena.h"

#include <gtest/gtest.h>
#include <thread>

namespace callheat {
namespace {

struct numbered_node {
  numbered_node *children[4];
  std::uint64_t number;
};

TEST(hash_trie, threads_insert_each_number_once_and_lookups_take_few_steps) {
  constexpr std::uint64_t node_count = 1U << 14;
  arena memory{};
  hash_trie<numbered_node> numbers{};
  const auto insert_numbers = [&](std::vector<const numbered_node *> &nodes) {
    for (std::uint64_t number = 0; number < node_count; number++)
      nodes.push_back(numbers.insert_node(
          mix_hash(0, number), [&](const numbered_node &node) { return node.number == number; },
          [&] { return new (memory.allocate<numbered_node>()) numbered_node{{}, number}; }));
  };
  std::vector<const numbered_node *> first, second;
  std::thread other(insert_numbers, std::ref(first));
  insert_numbers(second);
  other.join();
  EXPECT_EQ(first, second);

  std::uint64_t step_count = 0;
  for (std::uint64_t number = 0; number < node_count; number++) {
    const auto matches = [&](const numbered_node &node) {
      step_count++;
      return node.number == number;
    };
    ASSERT_EQ(numbers.find_node(mix_hash(0, number), matches), first[number]);
  }
  EXPECT_LT(step_count, 9 * node_count);
}

}  // namespace
}  // namespace callheat
