#pragma once

// A model's schema identifies its architecture. It is a text with a line for each tensor of the state dict, sorted by
// name, such as `1.weight [32,784] F32`. Checkpoints and artifacts store its hash, so its format must not change.

#include "core/engine/collectives/group.h"
#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

std::string schemaText(const NamedTensors& state);
/// The SHA-256 of schemaText(), in hexadecimal.
std::string schemaHash(const NamedTensors& state);

/// A summary of the workload's data, which must be the same on all ranks.
std::string dataSummary(const Workload& workload);

/// Names the first few tensors in which two schemas differ, each as "found -> expected". It is empty if none does.
std::string schemaDifference(const std::string& found, const std::string& expected);

/// Throws a Failure unless all ranks have the same schema, and it has the hash that `workload.model_schema_hash` asks
/// for. All ranks of `controlGroup` must call it.
void checkSchema(const NamedTensors& state, const RankSpec& spec, const Group& controlGroup);

/// Returns a tensor for every name in `state`, from the `weights` that were read from `file`. Tied tensors need to be
/// there under only one of their names. Throws a Failure unless the names and shapes match.
NamedTensors matchWeights(NamedTensors weights, const NamedTensors& state, const std::filesystem::path& file);

} // namespace paceline
