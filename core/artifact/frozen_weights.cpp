#include "core/artifact/frozen_weights.h"

#include "core/artifact/checkpoint_file.h"
#include "core/data/formats/checkpoint_format.h"

namespace paceline {

void addFrozenWeights(Weights& weights, TensorMetadata& metadata, const std::filesystem::path& checkpointFolder,
                      WeightsPrecision precision) {
    const std::optional<std::string> name = frozenFileNamedIn(metadata);
    if (!name) {
        return;
    }
    Weights frozen;
    try {
        frozen = CheckpointFile(checkpointFolder / *name).model();
    } catch (const Failure&) {
        throw frozenFileMissing(checkpointFolder / *name);
    }
    // A weight that has been unfrozen since the file was written is in both, and merge() keeps the trained one.
    weights.merge(convertToPrecision(frozen, precision));
    metadata.erase(frozenFileKey);
    metadata.erase(frozenTensorsKey);
}

} // namespace paceline
