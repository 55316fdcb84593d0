// The library headers that the build precompiles for core/ and tool/. No source relies on this.
#pragma once

#include <algorithm>
#include <chrono>
#include <expected>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <map>
#include <print>
#include <ranges>
#include <set>
#include <unordered_map>

#include <nlohmann/json.hpp>
