#pragma once

// Between the whole model's tensors, as files have them, and a member's parts of them. A name may have any prefix that
// ends in a slash, as the optimiser's have. Unless the model is divided, nothing changes.

#include "core/engine/team.h"
#include "core/engine/tensor_stream.h"

namespace paceline {

/// The part at `place` of `parts`.
Tensor partOf(const Tensor& whole, const Holding& holding, int64_t place, int64_t parts);

/// All members call it, and the first gets a stream of the whole tensors. The others return once that has been read.
/// What compression still owes is left out.
TensorStream assembled(const Team& team, NamedTensors own, const RankServices& services);

/// Cuts those of `whole` that this member has a part of.
NamedTensors ownParts(const Team& team, NamedTensors whole);

/// Sums the gradients of weights that are tied across members, and returns the squared norm of what this member
/// counts of the whole gradient: each copied weight counts on its first holder.
Tensor settleGradients(const Team& team, const std::vector<Parameter>& parameters, const std::vector<Tensor>& rows);

/// Gives every copy of a weight the first holder's values, from which rounding on other hardware drifts. Returns
/// whether this member has any.
bool levelCopies(const Team& team, const std::vector<Parameter>& parameters);

} // namespace paceline
