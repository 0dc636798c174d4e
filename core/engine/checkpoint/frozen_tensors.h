#pragma once

// Keeps the weights that training doesn't change out of the checkpoints.
//
// A checkpoint has only their checksums. Their values are in one file for the whole run, or nowhere if the workload
// builds them again. A frozen parameter that the workload changes by itself, such as a moving average, no longer has
// its first checksum, and so is saved like any other.

#include "core/contract/choices.h"
#include "core/data/formats/safetensors.h"
#include "core/engine/collectives/group.h"
#include "core/engine/common/workload.h"

#include <filesystem>

namespace paceline {

/// The checksums of the state dict's entries that are untracked parameters of at least `minBytes`.
Checksums checksumsOfFrozen(const Workload& workload, const TrackedParameters& tracked, size_t minBytes = 0);

/// Returns the rank's state dict without the frozen parameters that are equal on all ranks, which need not be sent.
NamedTensors stateWithoutCommonFrozen(const Workload& workload, const TrackedParameters& tracked, const Group& group);

/// The lines that `frozenTensorsKey` has in a file's metadata, and back.
std::string checksumLines(const Checksums& checksums);
Checksums parseChecksumLines(const std::string& lines);

/// Adds to `weights`, under `prefix`, the tensors that the file at `path` leaves out by its `metadata`. Each is the
/// model's own if that has the right checksum, and else comes from the file of frozen weights beside `path`. Throws a
/// Failure if neither has it.
void addFrozenTensors(NamedTensors& weights, const std::string& prefix, const TensorMetadata& metadata,
                      const std::filesystem::path& path, const Workload& workload);

/// What a rank knows about the frozen weights that its checkpoints may leave out.
struct FrozenBaseline {
    /// Their checksums as the workload built them if it rebuilds them, and else as training began.
    std::optional<Checksums> checksums = {};
    std::string file = {}; ///< The name of a file that has them all, if the rank has written or restored one.

    /// Takes the checksums, unless that has been done. To store a small tensor apart would save nothing.
    void takeOnce(const Workload& workload, const TrackedParameters& tracked, FrozenWeights mode);
    /// Forgets the tensors that `file` lacks, so that no checkpoint leaves them out.
    void keepOnly(const Checksums& inFile);
    /// The tensors that are still as they were.
    [[nodiscard]] Checksums unchanged(const Workload& workload, const TrackedParameters& tracked) const;
};

} // namespace paceline
