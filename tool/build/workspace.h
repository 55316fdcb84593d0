// The directory in which a build is trained. It is outside the tree, where no clean step reaches,
// and the user's profile directory changes only through publish_profile.
#pragma once

#include "core/support/files.h"

namespace callheat {

class workspace {
public:
  // Backs up the profile in `destination`. Throws if another build is using that directory, or if
  // the new profile would replace files that are not a profile.
  explicit workspace(const fs::path &destination);
  workspace(const workspace &) = delete;
  workspace &operator=(const workspace &) = delete;

  // Moves the logs to the destination, and restores its profile if a clean step removed it.
  ~workspace();

  fs::path get_path(const fs::path &name) const { return root_ / name; }
  fs::path get_profile_directory() const { return root_ / "profile"; }
  fs::path get_backup_directory() const { return root_ / "backup"; }
  fs::path get_log_directory() const { return root_ / "logs"; }
  fs::path get_final_log_directory() const { return destination_ / "callheat-logs"; }

  // Discards all runs of instrumented programs so far.
  void discard_counts() const;

  // Replaces the profile in the destination; other files there stay.
  void publish_profile() const;

private:
  void lock_root();
  void restore_backup() const;
  void move_logs() const;

  fs::path destination_;
  fs::path root_;
  bool created_destination_ = false;
  int lock_descriptor_ = -1;
};

// The files in the log directory from which `--resume` continues.
constexpr char resume_runs_name[] = "instrumented.runs";
constexpr char resume_packages_name[] = "instrumented.packages";
constexpr char resume_profile_name[] = "trained.profile";

}  // namespace callheat
