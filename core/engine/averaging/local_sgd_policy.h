#pragma once

#include "core/engine/averaging/policy.h"
#include "core/engine/averaging/weight_averager.h"
#include "core/recording/round_report.h"
#include "core/training/schedule/requeued_samples.h"

#include <future>

namespace paceline {

/// `cadence` and `async`: each rank trains by itself on as many batches as suit its speed, and after each such window
/// the ranks average their weights. Under `async` that round runs on another thread, during the next window.
class LocalSgdPolicy : public Policy {
public:
    LocalSgdPolicy(const RankSpec& spec, Replica& replica, const Group& weights, const Group& control,
                   Recorder& recorder);

    bool trainUntil(int64_t step, const std::function<bool()>& wantsStop) override;
    void takeWeights() override { averager_.rebase(); }
    void takeTracked() override { averager_.followTracked(); }
    void takeSettings() override { cadence_ = resumedCadence(settings_, cadence_, cadence_); }
    std::vector<TimedStep> halt() override;
    [[nodiscard]] int64_t agreedSamples() const override { return position_.samples + beyond_; }
    std::optional<Position> standAlone() override;
    void reseat(const std::vector<int>& before) override;
    void reunite(int donor, bool behind) override;
    [[nodiscard]] bool isSettled() const override { return beyond_ == 0 && !hasRequeuedSamples(); }
    [[nodiscard]] std::vector<double> shares() const override { return cadence_.balance.ratios; }
    [[nodiscard]] int64_t ownBatch() const override;
    [[nodiscard]] NamedTensors sharedState() const override;
    void restore(const NamedTensors& shared) override;
    [[nodiscard]] NamedTensors ownState() const override;

private:
    /// Plans the next window, which ends with `step` at the latest, and has this rank's batches of it prepared.
    [[nodiscard]] RoundWork plan(int64_t step);
    void train(RoundWork& work);
    void startRound(RoundWork work);
    [[nodiscard]] RoundReport exchange();
    /// Takes the round's result, waiting for it if need be, and changes the weights by it. `current` is the window
    /// that is being trained, or has just been.
    void receive(const RoundWork& current);
    /// Lets the controller decide on the round, if there is one. Returns true if any rank wants to stop.
    bool closeRound(const RoundWork& current);
    void levelCounters() const;
    /// Where the last average stands. It may lie within a step.
    [[nodiscard]] Position averagedPosition() const;
    [[nodiscard]] bool hasRequeuedSamples() const { return agreedSamples() < requeued_.end(); }
    void takeRequeuedSamplesFrom(int donor);

    const RankSpec& spec_;
    const CadenceSettings& settings_;
    size_t rank_; ///< Its seat.
    Replica& replica_;
    const Group& control_;
    Recorder& recorder_;
    WeightAverager averager_;
    CadenceState cadence_;
    std::vector<double> leadSeconds_;
    Position position_;                     ///< The last step's end that the planned windows reach,
    int64_t beyond_ = 0;                    ///< and their samples after it.
    int64_t agreedBeyond_ = 0;              ///< Those of them that have been averaged, after the log's position.
    std::optional<Position> beforeFailure_; ///< Where the last average stands, once a round has failed.
    RequeuedSamples requeued_;
    std::array<SampleRange, 2> kept_; ///< After halt(): what this rank has trained since the last average.
    double exchangeSeconds_ = 0;
    RoundWork current_;
    bool sentIsOpen_ = false;
    RoundWork sent_; ///< The window whose round is open. The round's thread has it until `arriving_` is ready.
    std::optional<RoundReport> received_;
    std::future<RoundReport> arriving_; ///< Last, so that its thread ends before what it uses.
};

} // namespace paceline
