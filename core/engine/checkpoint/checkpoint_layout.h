#pragma once

// The names of a checkpoint's tensors, and the keys of its metadata. Released checkpoints store them, so they must not
// change. docs/formats.md describes the format, and core/data/formats/checkpoint_format.h has `modelPrefix`.

#include "core/data/formats/checkpoint_format.h"
#include "core/engine/common/parameter.h"

namespace paceline {

namespace checkpoint_names {

inline const std::string model(modelPrefix);
inline const std::string optimizer = "optimizer/";
inline const std::string averaging = "averaging/"; ///< The prefix of Policy::sharedState().

/// A checkpoint has this tensor for each parameter that was built frozen, and has been trained since.
inline std::string unfrozen(const Parameter& parameter) {
    return "unfrozen/" + parameter.name;
}

/// The prefix of all that belongs to one replica. The names below follow it, and so does `optimizer` under Local SGD.
inline std::string replica(size_t groupRank) {
    return "replica/" + std::to_string(groupRank) + "/";
}

inline const std::string buffers = "buffer/";
inline const std::string trainedSamples = "samples";
inline const std::string pickle = "python";         ///< The bytes of ExtraState::pickle.
inline const std::string pickleTensors = "python/"; ///< The prefix of ExtraState::tensors.

inline std::string generatorState(at::DeviceType type) {
    return "random/" + c10::DeviceTypeName(type, /*lower_case=*/true);
}

} // namespace checkpoint_names

namespace checkpoint_keys {

constexpr const char* format = "paceline_checkpoint";
constexpr const char* schemaHash = "model_schema_hash";
constexpr const char* step = "step";
constexpr const char* epoch = "epoch";
constexpr const char* cursor = "cursor";
constexpr const char* samples = "samples";
constexpr const char* trainSeconds = "train_seconds";
constexpr const char* replicas = "replicas";
constexpr const char* precedesValidation = "precedes_validation";
constexpr const char* sampleOrder = "sample_order";
constexpr const char* datasetSamples = "dataset_samples";

} // namespace checkpoint_keys

} // namespace paceline
