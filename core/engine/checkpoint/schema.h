#pragma once

// A model's schema: a line for each tensor, sorted by name, with its shape and type.

#include "core/engine/collectives/group.h"
#include "core/engine/common/rank_spec.h"
#include "core/engine/common/workload.h"

namespace paceline {

std::string schemaText(const NamedTensors& state);
std::string schemaHash(const NamedTensors& state);

/// What must be the same of every rank's data.
std::string dataText(const Workload& workload);

/// Names the first few tensors in which two schemas differ, each as "found -> expected". Empty if there are none.
std::string schemaDifference(const std::string& found, const std::string& expected);

/// Throws a Failure unless all ranks have one schema, and it has the hash that the settings ask for.
void checkSchema(const NamedTensors& state, const RankSpec& spec, const Group& control);

/// The weights of a safetensors or PyTorch file, under every name of `state`. Throws a Failure unless names and shapes
/// match. Of tied tensors, one name is enough.
NamedTensors weightsFor(const NamedTensors& state, const std::filesystem::path& file);

} // namespace paceline
