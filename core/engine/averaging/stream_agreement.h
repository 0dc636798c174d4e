#pragma once

// Checks that a stream's epoch ends at the same place on all ranks. Each rank finds that place in its own data. Ranks
// that find different places would plan different collectives, and wait for each other for ever.
//
// Every function runs a collective, so all ranks must make the same calls. A collective that fails throws GroupBroken.

#include "core/engine/step/replica.h"

namespace paceline {

/// How far the ranks read ahead. They must all read equally far, or one would see an end that the others don't.
struct CommonReadAhead {
    int64_t maxSamples = 0; ///< The lowest Workload::readAheadLimit().
    int64_t batches = 0;    ///< The highest Workload::batchesAhead(). A GPU rank loads further ahead than a CPU rank.
};

[[nodiscard]] CommonReadAhead agreeOnReadAhead(const Replica& replica, const Group& controlGroup);

/// Throws if the ranks of a model-parallel replica differ. Only the training thread may call it.
void compareWithinReplica(const EpochLength& length, const ModelParallelGroup& modelGroup);
/// Throws a RankFailure if the replicas differ.
void compareAcrossReplicas(const EpochLength& length, const Group& controlGroup);
/// Does both. No other thread may be in a collective.
void compareOnAllRanks(const EpochLength& length, const ModelParallelGroup& modelGroup, const Group& controlGroup);

} // namespace paceline
