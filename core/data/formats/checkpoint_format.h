#pragma once

// How checkpoints are named, hashed and pruned. The engine writes checkpoints and the supervisor reads them, so this
// file uses only the standard library.

#include "core/base/message.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace paceline {

/// The newest versions of the two formats that this release can read, and the ones that it writes.
constexpr int checkpointFormat = 3;
constexpr int bestMarkerFormat = 1;

/// In a checkpoint, each tensor of the model has this before its name in the state dict.
constexpr std::string_view modelPrefix = "model/";

/// A checkpoint's metadata holds the SHA-256 of its own header and data. While that hash is computed, these zeros stand
/// in its place.
constexpr std::string_view blankHash = "0000000000000000000000000000000000000000000000000000000000000000";
/// The position of the hash's first digit in a header as it is stored. Empty if the header has no hash.
std::optional<size_t> hashPosition(std::string_view header);

/// The Failure `checkpoint_damaged`.
Failure checkpointDamage(const std::filesystem::path& path);

/// The metadata of weights that leave out frozen tensors. The first key has a line "CHECKSUM NAME" for each of those.
/// The second names the file in the folder of checkpoints that holds them. It is missing if the workload rebuilds them.
constexpr const char* frozenTensorsKey = "frozen_tensors";
constexpr const char* frozenFileKey = "frozen_file";
/// Such as frozen-0123456789abcdef.safetensors, with the first digits of `hash`.
std::string frozenFileName(const std::string& hash);
bool isFrozenFileName(const std::string& name);
/// The value of `frozenFileKey`, if that is such a name.
std::optional<std::string> frozenFileNamedIn(const std::map<std::string, std::string>& metadata);
/// The Failure `frozen_missing`.
Failure frozenFileMissing(const std::filesystem::path& path);

/// Such as step-00000030.safetensors.
std::string checkpointName(int64_t step);
/// Empty if `name` is not a checkpoint's.
std::optional<int64_t> checkpointStep(const std::string& name);

/// The checkpoints in `folder`, by step.
std::map<int64_t, std::filesystem::path> listCheckpoints(const std::filesystem::path& folder);
/// Removes the temporary files of writers that have ended.
void removeUnfinishedCheckpoints(const std::filesystem::path& folder);
/// Removes all checkpoints but the newest `keepCount` and that of `bestStep`.
void pruneCheckpoints(const std::filesystem::path& folder, int64_t keepCount, std::optional<int64_t> bestStep);

/// The contents of best.json, which names the step of the best checkpoint so that nobody prunes it. It is a file
/// because the ranks, the mirror and the publisher all prune, and a journal may reach them late.
struct BestMarker {
    int formatVersion = 0;
    std::optional<int64_t> step = {};

    static void fields(auto& self, auto& field) {
        field("paceline_best", self.formatVersion);
        field("step", self.step);
    }
};

/// The path of best.json, which lies beside the folder of checkpoints.
std::filesystem::path bestMarkerPath(const std::filesystem::path& checkpointFolder);
/// Writes best.json atomically. Throws a Failure.
void markBest(const std::filesystem::path& checkpointFolder, int64_t step);

} // namespace paceline
