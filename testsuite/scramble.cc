// `scramble DIR SEED` rewrites a profile so that it is well formed and wrong: random counts, and
// permuted targets, vtables, callers and contexts. No profile may change what a
// program does.
#include "core/profile/profile-directory.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <random>

namespace callheat {
namespace {

// A huge count makes all others look small, so most profiles get none.
std::uint64_t choose_random_count(std::uint64_t count, bool may_be_huge, std::mt19937_64 &random) {
  const std::uint64_t choices[] = {
      0, 1, count, count, count * 1000, random() >> random() % 64, UINT64_MAX};
  return choices[random() % (std::size(choices) - (may_be_huge ? 0 : 2))];
}

count_table scramble_entries(count_table entries, bool with_huge_counts, std::mt19937_64 &random) {
  std::map<count_kind, count_table> by_kind;
  for (const count_entry &entry : entries)
    by_kind[entry.kind()].push_back(entry);
  for (count_entry &entry : entries) {
    const count_table &peers = by_kind[entry.kind()];
    const auto peer = [&] { return peers[random() % peers.size()]; };
    if (random() % 3 == 0)
      entry.count = choose_random_count(entry.count, with_huge_counts, random);
    if (entry.kind() == count_kind::context_figure) {
      entry.key = random() % 4 == 0 ? peer().key : entry.key;
      continue;
    }
    if (random() % 3 == 0)
      entry.value = peer().value;
    // A gcov entry's detail is its address; with another, it would only be dropped.
    if (get_count_owner(entry.kind()) != count_owner::function && random() % 3 == 0)
      entry.detail = peer().detail;
  }
  return make_count_table(std::move(entries));
}

result<> scramble_profile(const fs::path &profile, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const std::vector<fs::path> files = list_counts_files(profile);
  if (files.empty())
    return make_failure(profile.string() + " has no counts");
  const stored_counts stored = read_all_counts(profile);
  if (!stored.errors.empty())
    return std::unexpected(stored.errors.front());
  for (const fs::path &file : files)
    fs::remove(file);
  for (const auto &[name, entries] : stored.modules)
    if (result<> written =
            replace_file(profile / "counts" / name,
                         write_counts(scramble_entries(entries, seed % 3 == 1, random)));
        !written)
      return written;
  return {};
}

}  // namespace
}  // namespace callheat

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: scramble DIR SEED\n";
    return 2;
  }
  const callheat::result<> done =
      callheat::scramble_profile(argv[1], std::strtoull(argv[2], nullptr, 10));
  if (!done)
    std::cerr << "scramble: " << done.error().message << '\n';
  return !done;
}
