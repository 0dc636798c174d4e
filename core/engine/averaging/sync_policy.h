#pragma once

#include "core/engine/averaging/policy.h"
#include "core/engine/step/buffer_backup.h"
#include "core/recording/step_reporter.h"

namespace paceline {

/// `sync`: the ranks split each global batch, by fixed shares or by their speeds, and average their gradients.
class SyncPolicy : public Policy {
public:
    SyncPolicy(const RankSpec& spec, Replica& replica, const Group& gradients, const Group& control);

    bool trainUntil(int64_t step, const std::function<bool()>& wantsStop) override;
    std::vector<TimedStep> halt() override;
    [[nodiscard]] int64_t agreedSamples() const override { return replica_.log().progress().position.samples; }
    std::optional<Position> standAlone() override;
    void reseat(const std::vector<int>& before) override;
    void reunite(int donor, bool behind) override;
    [[nodiscard]] std::vector<double> shares() const override { return balance_.ratios; }
    [[nodiscard]] int64_t ownBatch() const override;
    [[nodiscard]] NamedTensors sharedState() const override;
    void restore(const NamedTensors& shared) override;
    [[nodiscard]] NamedTensors ownState() const override { return replica_.gradients().state(); }

private:
    [[nodiscard]] bool knowsOfBadStep() const;
    [[nodiscard]] int64_t smallestPart() const {
        return smallestBatch(spec_.length.globalBatch, std::ssize(balance_.ratios));
    }
    [[nodiscard]] Replica::Order orderAfter(const Position& position) const;
    /// Has this rank's part of each step from `position` on prepared, by the present shares.
    void feedFrom(Position position);

    const RankSpec& spec_;
    Replica& replica_;
    const Group& gradients_;
    const Group& control_;
    bool bySpeed_;
    Balance balance_;
    std::vector<double> fedRatios_;
    StepReporter reporter_;
    BufferBackup buffers_;
    Position start_; ///< Where trainUntil() last began.
    bool isInStep_ = false;
};

} // namespace paceline
