#pragma once

// The outermost loop of a rank. A generation is the set of ranks that train together until one is lost or joins. The
// supervisor announces each generation, and the rank trains in one after the other.

#include "core/engine/loop/trainer.h"

namespace paceline {

/// How a rank finds the other ranks of each generation, and forms process groups with them.
class Rendezvous {
public:
    virtual ~Rendezvous() = default;
    /// Returns the newest generation that has this rank, once its groups are formed. It waits only for a moment, and
    /// returns nothing if there is no new one by then.
    virtual std::optional<Generation> nextGeneration() = 0;
    /// True once the rank has heard from neither its peers nor the supervisor for `cluster.alone_after` seconds.
    virtual bool isAbandoned() = 0;
};

/// Trains in one generation after the other, until the run ends, is stopped, or the rank is abandoned.
///
/// When a collective fails, the rank journals that it is disconnected, and waits for the next generation. If none comes
/// soon, it saves a checkpoint by itself and goes on waiting. After any other exception it journals the cause, saves
/// the last good step if it can, and returns false.
bool runGenerations(RankSpec& spec, Workload& workload, const RankServices& services, Rendezvous& rendezvous,
                    const Trainer::Callbacks& callbacks);

} // namespace paceline
