#pragma once

#include "core/engine/averaging/policy.h"

namespace paceline {

/// What a rank has done in the run, beside what its replica and its policy hold.
struct Standing {
    bool holdsModel = false;
    bool led = false;         ///< It recorded for the whole run.
    int64_t reportedStep = 0; ///< The last whose round it closed.
    int64_t evaluatedStep = 0;
    int64_t savedStep = 0;
    std::optional<Score> best;
    std::vector<std::string> patches; ///< Empty for one that the workload declined.
    std::vector<Reading> unreported;
};

/// The first thing that the ranks of a later generation do: all take the state of the most advanced among them.
///
/// It can break off at any point and be done again with other ranks. A rank that is being given the state doesn't hold
/// the model meanwhile, and one that holds it is changed only after the last collective.
class StateSync {
public:
    using ApplyPatch = std::function<void(const std::string&)>;

    StateSync(Standing& own, Replica& replica, Policy& policy, const Group& control, const std::vector<int>& members,
              Recorder& recorder)
        : own_(own), replica_(replica), policy_(policy), control_(control), members_(members), recorder_(recorder) {}

    void run(const ApplyPatch& applyPatch);

private:
    void exchangeStandings();
    void checkSamples() const;
    void agreeOnTracked();
    void catchUpOnPatches(const ApplyPatch& applyPatch);
    void passState();
    void recordUnreported(std::vector<Reading> means, int64_t after);
    [[nodiscard]] bool isBehind(const std::vector<double>& rank) const;

    Standing& own_;
    Replica& replica_;
    Policy& policy_;
    const Group& control_;
    const std::vector<int>& members_; ///< The run's ranks, by their places in control_.
    Recorder& recorder_;
    Gathered ranks_;
    int donor_ = 0;
};

} // namespace paceline
