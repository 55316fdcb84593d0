#include "tool/build/measure.h"

#include "tool/support/errors.h"
#include "tool/support/process.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <elf.h>
#include <format>
#include <fstream>
#include <poll.h>
#include <set>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

namespace callheat {
namespace {

// With fewer than 8 rounds, no interval of the median has the confidence.
constexpr unsigned min_round_count = 10;
constexpr unsigned max_round_count = 100;
constexpr std::chrono::seconds target_duration{10};
constexpr double confidence = 0.99;

bool is_linked_binary(const fs::path &path) {
  Elf64_Ehdr header = {};
  std::error_code error;
  return fs::is_regular_file(fs::symlink_status(path, error)) &&
         std::ifstream(path).read(reinterpret_cast<char *>(&header), sizeof header) &&
         std::string_view(reinterpret_cast<char *>(header.e_ident), SELFMAG) == ELFMAG &&
         (header.e_type == ET_EXEC || header.e_type == ET_DYN);
}

// Writes in place and keeps the time stamp, so that hard links stay and `make` rebuilds nothing.
void overwrite_binary(const fs::path &copy, const fs::path &path) {
  const fs::file_time_type time = fs::last_write_time(path);
  const fs::perms permissions = fs::status(path).permissions();
  fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
  fs::copy_file(copy, path, fs::copy_options::overwrite_existing);
  fs::permissions(path, permissions);
  fs::last_write_time(path, time);
}

// The distribution-free interval of the median: the ranks that a sign test does not reject.
measurement summarize_ratios(const std::string &script, std::vector<double> ratios) {
  std::ranges::sort(ratios);
  const unsigned count = ratios.size();
  unsigned rank = 0;
  double probability = std::pow(0.5, count);
  for (double tail = probability;; rank++) {
    probability *= static_cast<double>(count - rank) / (rank + 1);
    tail += probability;
    if (2 * tail > 1 - confidence)
      break;
  }
  const double median = (ratios[count / 2] + ratios[(count - 1) / 2]) / 2;
  return {script, median, std::max(median - ratios[rank], ratios[count - 1 - rank] - median),
          count};
}

class build_timer {
public:
  build_timer(const std::string &script, std::vector<fs::path> paths, const step_runner &steps)
      : command_(make_shell_command(script)), paths_(std::move(paths)), steps_(steps) {}

  void install_snapshot(const binary_snapshot &snapshot) const {
    for (const fs::path &path : paths_)
      overwrite_binary(snapshot.at(path), path);
  }

  // A command that opens none of the binaries would time the same code twice.
  void warm_up() const {
    pollfd watch = {inotify_init1(IN_CLOEXEC), POLLIN, 0};
    const bool is_watched = std::ranges::all_of(paths_, [&](const fs::path &path) {
      return inotify_add_watch(watch.fd, path.c_str(), IN_OPEN | IN_ONESHOT) >= 0;
    });
    steps_.require_step("measure", command_);
    const bool is_unused = is_watched && poll(&watch, 1, 0) == 0;
    close(watch.fd);
    if (is_unused || paths_.empty())
      throw std::runtime_error("--measure: the command runs no program or library of this build");
  }

  double measure_seconds(const binary_snapshot &snapshot) const {
    install_snapshot(snapshot);
    const fs::path log = steps_.get_log_path("measure");
    if (!log.empty())
      fs::resize_file(log, 0);
    const auto start = std::chrono::steady_clock::now();
    const int status = run_logged(command_, log.empty() ? "/dev/null" : log);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    throw_if_interrupted();
    if (status != 0)
      throw std::runtime_error(steps_.report_failure("measure", status));
    return elapsed.count();
  }

  // The order alternates, so that a drift in the machine's speed favours neither build.
  std::vector<double> collect_ratios(const binary_snapshot &stock,
                                     const binary_snapshot &optimized) const {
    const auto start = std::chrono::steady_clock::now();
    auto last_report = start;
    std::vector<double> ratios;
    for (auto now = start; ratios.size() < min_round_count ||
                           (ratios.size() < max_round_count && now - start < target_duration);) {
      const bool is_stock_first = ratios.size() % 2 == 0;
      const double first = measure_seconds(is_stock_first ? stock : optimized);
      const double second = measure_seconds(is_stock_first ? optimized : stock);
      ratios.push_back(is_stock_first ? second / first : first / second);
      now = std::chrono::steady_clock::now();
      if (now - last_report > target_duration && ratios.size() < min_round_count) {
        print_progress(std::format("measure: round {} of {}", ratios.size(), min_round_count));
        last_report = now;
      }
    }
    return ratios;
  }

private:
  std::vector<std::string> command_;
  std::vector<fs::path> paths_;
  const step_runner &steps_;
};

}  // namespace

binary_snapshot take_snapshot(const std::vector<compiler_run> &runs, fs::file_time_type build_start,
                              const fs::path &output_directory) {
  std::set<fs::path> paths;
  for (const compiler_run &run : runs)
    if (run.links)
      paths.insert_range(run.outputs);
  std::error_code error;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(
           fs::current_path(), fs::directory_options::skip_permission_denied))
    if (entry.last_write_time(error) >= build_start)
      paths.insert(entry.path());
  fs::create_directories(output_directory);
  binary_snapshot snapshot;
  std::set<std::pair<dev_t, ino_t>> copied_files;
  for (const fs::path &path : paths)
    if (struct stat status; is_linked_binary(path) && stat(path.c_str(), &status) == 0 &&
                            copied_files.emplace(status.st_dev, status.st_ino).second)
      fs::copy_file(path, snapshot[path] = output_directory / std::to_string(copied_files.size()));
  return snapshot;
}

measurement measure_builds(const std::string &script, const binary_snapshot &stock,
                           const binary_snapshot &optimized, const step_runner &steps) {
  std::vector<fs::path> paths;
  for (const auto &[path, copy] : optimized)
    if (stock.contains(path))
      paths.push_back(path);
  const build_timer timer(script, std::move(paths), steps);
  try {
    timer.warm_up();
    const std::vector<double> ratios = timer.collect_ratios(stock, optimized);
    timer.install_snapshot(optimized);
    return summarize_ratios(script, ratios);
  } catch (const std::exception &) {
    timer.install_snapshot(optimized);
    throw;
  }
}

std::string format_measurement(const measurement &measured) {
  const double change = measured.ratio - 1;
  return std::format(
      "measured: {:.3f} +- {:.3f} times the time of GCC's own PGO, over {} rounds: {}\n",
      measured.ratio, measured.noise, measured.rounds,
      std::abs(change) <= measured.noise
          ? "no difference beyond the noise"
          : std::format("{:.1f}% {} time", 100 * std::abs(change), change < 0 ? "less" : "more"));
}

}  // namespace callheat
