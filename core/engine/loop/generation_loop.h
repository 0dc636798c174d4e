#pragma once

#include "core/engine/loop/trainer.h"

namespace paceline {

/// How a rank finds the others.
class Rendezvous {
public:
    virtual ~Rendezvous() = default;
    /// The newest generation that has this rank, once its groups are formed. It waits a moment at most.
    virtual std::optional<Generation> next() = 0;
    /// True once the rank has had neither peers nor supervisor for too long.
    virtual bool isForsaken() = 0;
};

/// Takes a rank from generation to generation, until the run ends or the rank is left alone. After an exception it
/// journals the cause, saves the last good step if it can, and returns false.
bool takePart(RankSpec& spec, Workload& workload, const RankServices& services, Rendezvous& rendezvous,
              const Trainer::Outside& outside);

} // namespace paceline
