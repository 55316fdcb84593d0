// What our passes cost in one compiler process, with the parts of GCC that they call.
#pragma once

#include <ctime>

#include "compat/gcc-headers.h"

namespace callheat {

class cost_meter {
public:
  explicit cost_meter(bool is_on) : is_on_(is_on) {}

  // Adds the cost of its own lifetime.
  class scope {
  public:
    explicit scope(cost_meter &meter) : meter_(meter), ticks_(meter.read_clock()) {}
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;
    ~scope() {
      meter_.ticks_ += meter_.read_clock() - ticks_;
      meter_.bytes_ += timevar_ggc_mem_total - bytes_;
    }

  private:
    cost_meter &meter_;
    std::clock_t ticks_;
    std::size_t bytes_ = timevar_ggc_mem_total;
  };

  void report_costs() const {
    static_assert(CLOCKS_PER_SEC == 1000000);
    if (is_on_)
      inform(UNKNOWN_LOCATION, "callheat: passes took %ld microseconds and %lu collected bytes",
             ticks_, bytes_);
  }

private:
  std::clock_t read_clock() const { return is_on_ ? std::clock() : 0; }

  bool is_on_;
  std::clock_t ticks_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace callheat
