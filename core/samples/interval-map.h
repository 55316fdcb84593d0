// Values over disjoint address ranges.
#pragma once

#include <cstdint>
#include <iterator>
#include <map>

namespace callheat {

template <class Value>
class interval_map {
public:
  struct interval {
    std::uint64_t end;
    Value value;
  };

  // Maps [begin, end) to `value`, replacing any overlapping parts. Amortized logarithmic time.
  void assign_range(std::uint64_t begin, std::uint64_t end, const Value &value) {
    if (begin >= end)
      return;
    split_at(begin);
    split_at(end);
    intervals_.erase(intervals_.lower_bound(begin), intervals_.lower_bound(end));
    intervals_.emplace(begin, interval{end, value});
  }

  // Null if no interval contains `address`.
  const Value *find_value(std::uint64_t address) const {
    const auto next = intervals_.upper_bound(address);
    return next != intervals_.begin() && address < std::prev(next)->second.end
               ? &std::prev(next)->second.value
               : nullptr;
  }

  // By begin address.
  const std::map<std::uint64_t, interval> &get_intervals() const { return intervals_; }

private:
  void split_at(std::uint64_t address) {
    const auto next = intervals_.lower_bound(address);
    if (next == intervals_.begin())
      return;
    if (interval &previous = std::prev(next)->second; previous.end > address) {
      intervals_.emplace_hint(next, address, previous);
      previous.end = address;
    }
  }

  std::map<std::uint64_t, interval> intervals_;
};

}  // namespace callheat
