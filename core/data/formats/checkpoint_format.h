#pragma once

// Standard library only: the engine writes what the supervisor reads.

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace paceline {

constexpr int checkpointFormat = 2;
constexpr int bestMarkerFormat = 1;
/// In a checkpoint, the model's own tensors have this before their state-dict names.
constexpr std::string_view modelPrefix = "model/";

/// A checkpoint holds the SHA-256 of its own header and data, taken with this in the hash's place.
constexpr std::string_view blankHash = "0000000000000000000000000000000000000000000000000000000000000000";
/// Where the hash stands in the header.
std::optional<size_t> hashPosition(std::string_view header);

std::string checkpointName(int64_t step);
/// Empty if `name` is not a checkpoint's.
std::optional<int64_t> checkpointStep(const std::string& name);

/// The checkpoints in `folder`, by step.
std::map<int64_t, std::filesystem::path> listCheckpoints(const std::filesystem::path& folder);
/// Removes the temporary files of writers that have ended.
void removeUnfinishedCheckpoints(const std::filesystem::path& folder);
/// Removes all but the newest `keep`, and the one of the `best` step.
void pruneCheckpoints(const std::filesystem::path& folder, int64_t keep, std::optional<int64_t> best);

/// The file beside a folder of checkpoints that names the step of the best one, so that nobody prunes it.
std::filesystem::path bestMarkerOf(const std::filesystem::path& folder);
/// Writes that file atomically. Throws a Failure.
void markBest(const std::filesystem::path& folder, int64_t step);

} // namespace paceline
