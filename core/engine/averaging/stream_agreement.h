#pragma once

// Checks that a stream's epoch ends at the same place on all ranks. Each rank finds that place in its own data. Ranks
// that find different places would plan different collectives, and wait for each other for ever.
//
// Every function runs a collective, so all ranks must make the same calls. A collective that fails throws GroupBroken.

#include "core/engine/step/replica.h"

namespace paceline {

/// Returns the lowest Workload::readAheadLimit() of any rank, so that all plan alike.
[[nodiscard]] int64_t commonReadAheadLimit(const Replica& replica, const Group& controlGroup);

/// What a rank knows of an epoch's length after Replica::readAhead().
struct EpochLength {
    int64_t epoch = 0;
    int64_t samples = RunLength::endless; ///< It is `endless` until the epoch's end has been seen.
};

/// Throws a Failure if the ranks of a model-parallel replica differ. Only the training thread may call it.
void compareWithinReplica(const EpochLength& length, const ModelParallelGroup& modelGroup);
/// Throws a RankFailure, for the replica whose epoch is shortest, if the replicas differ.
void compareAcrossReplicas(const EpochLength& length, const Group& controlGroup);

} // namespace paceline
