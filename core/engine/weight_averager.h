#pragma once

#include "core/engine/compressor.h"
#include "core/engine/group.h"
#include "core/engine/rank_spec.h"
#include "core/engine/workload.h"

namespace paceline {

/// Averages the replicas' weights and floating-point buffers, in rounds of snapshot(), sum(), then adopt() or
/// correct(). What travels is each replica's change since the last average. It is summed in memory of its own, so a
/// round that fails leaves the model as it was.
class WeightAverager {
public:
    struct Drift {
        double divergence = 0; ///< |own - average| / |average|
        double changeNorm = 0;
    };

    WeightAverager(const Workload& model, const AveragingSpec& spec, const Group& group);

    /// Takes the model's weights, which must be the same on all ranks, as the last average.
    void rebase();
    /// `share` is this replica's part of the window's samples.
    void snapshot(double share);
    /// The collective. It doesn't touch the model, so it may run on another thread once the device has done the
    /// snapshot. When it returns, the device has done the sum.
    [[nodiscard]] Drift sum();
    /// Sets the model to the new average.
    void adopt();
    /// For a model that has been trained since the snapshot: keeps that work, and takes `pull` of the way from the
    /// snapshot to the average.
    void correct(double pull);

    /// For a new group. Leaves the memory of an open round to the old one.
    void regroup();
    /// Sets the model back to the last average.
    void rewind();
    /// Makes the ranks' weights, each counted by its `share`, the model's and the last average. They need not have a
    /// last average in common. The outer optimiser takes no step.
    void pool(double share);

    /// The outer optimiser's, which is the same on all ranks.
    [[nodiscard]] const NamedTensors& sharedState() const { return momentumByName_; }
    [[nodiscard]] NamedTensors ownState() const { return compressor_.state("change_residual"); }

private:
    /// How far the outer optimiser moves the average, given the replicas' mean change.
    [[nodiscard]] Tensor outerStep();
    /// Anew each time: a Python module may put another tensor in a buffer's place.
    [[nodiscard]] std::vector<Tensor> floatingBuffers() const;
    [[nodiscard]] Tensor bufferValues() const;
    void replaceBuffers();

    const Workload& model_;
    const AveragingSpec& spec_;
    const Group& group_;
    std::vector<Tensor> weights_;
    Tensor average_;
    Tensor own_; ///< This replica's change; after the sum, its distance from the new average.
    Tensor sum_;
    Tensor bufferAverage_;
    Tensor bufferSum_;
    Tensor momentum_;
    NamedTensors momentumByName_;
    Compressor compressor_;
};

} // namespace paceline
