// The profile as the plugin reads it: one file that `callheat flags use` derives, with the
// whole-program decisions already made. A compiler decodes only its own functions' records, so
// its time does not grow with the program. The file is private to one build of callheat.
#pragma once

#include "core/profile/function-profile.h"
#include "core/support/files.h"

#include <memory>
#include <optional>

namespace callheat {

struct program_profile;

std::string write_prepared_profile(const program_profile &);

class prepared_profile {
public:
  static result<prepared_profile> open(const fs::path &);

  // A damaged record reads as a missing one, and sets `is_damaged`.
  std::optional<function_profile> function(id) const;
  std::optional<name_profile> name(id) const;
  // Whether a site may guard on this function or address point.
  bool is_target(id) const;
  bool is_empty() const { return records_ == 0; }
  bool is_damaged() const { return damaged_; }

private:
  std::optional<std::string_view> find(std::uint64_t key) const;
  template <class Record>
  std::optional<Record> decode(std::uint64_t key) const;

  std::shared_ptr<const char> bytes_;
  std::size_t size_ = 0;
  std::size_t records_ = 0;
  mutable bool damaged_ = false;
};

}  // namespace callheat
