#pragma once

// Which rank runs where, and what follows from that for the whole run.

#include "core/contract/choices.h"
#include "core/contract/value_types.h"
#include "core/training/balancing/balance.h"
#include "core/training/parallel/parallel_spec.h"

namespace paceline {

/// Where one rank runs.
struct RankLayout {
    int rank = 0;
    int hostIndex = 0; ///< Its host's place in `cluster.hosts`.
    Text host = {};
    Text device = {};     ///< As the run file names it, such as cuda:1 or cpu:0-3.
    Text deviceName = {}; ///< The model of its GPU or processor.
    Text gpu = {};        ///< The GPU's UUID. It is empty for a rank on the CPU.
    std::vector<int> cores = {};
    std::optional<int> threads = {}; ///< It is set if a CPU quota allows fewer threads than the rank has cores.
    double share = 0;                ///< Its replica's first share of the work, on any scale.
    std::optional<int64_t> maxBatchSize = {};

    [[nodiscard]] bool isOnGpu() const { return isSet(gpu); }

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("host_index", self.hostIndex);
        field("host", self.host);
        field("device", self.device);
        field("device_name", self.deviceName);
        field("gpu", self.gpu);
        field("cores", self.cores);
        field("threads", self.threads, Stored::OmitIfEmpty);
        field("share", self.share);
        field("max_batch_size", self.maxBatchSize, Stored::OmitIfEmpty);
    }
};

/// The ranks of one attempt. planLayout() decides it, and the `launch` event stores it.
struct Layout {
    Backend backend = Backend::Gloo;
    std::optional<Precision> precision = {}; ///< It is set only if `training.precision` is `auto`.
    Rebalancing rebalancing = {};
    int64_t globalBatch = 0;
    double lrFactor = 1;                ///< What `ddp.lr_scale_ratio` multiplies the learning rate by.
    double lr = 0;                      ///< `training.lr` times `lrFactor`.
    std::optional<double> firstLr = {}; ///< `training.lr` at the run's first launch.
    /// The precision of the run's first launch. A pretrained model's frozen weights keep that type on any devices.
    std::optional<Precision> firstPrecision = {};
    /// For each optimiser setting that the user gave, `file` or `override`.
    std::map<Text, Text> optimizerSources = {};
    int sampleOrder = 1; ///< The version of the shuffle. The layouts of Paceline 0.1 lack this key.
    std::vector<RankLayout> ranks = {};
    /// Set if a replica spans several ranks, or if the layers are being profiled.
    std::optional<ParallelSpec> modelParallel = {};

    [[nodiscard]] int ranksPerReplica() const { return modelParallel ? modelParallel->ranksPerReplica() : 1; }
    [[nodiscard]] bool isModelParallel() const { return ranksPerReplica() > 1; }

    static void fields(auto& self, auto& field) {
        field("backend", self.backend);
        field("precision", self.precision, Stored::OmitIfEmpty);
        field("rebalancing", self.rebalancing);
        field("global_batch", self.globalBatch);
        field("lr_factor", self.lrFactor);
        field("lr", self.lr);
        field("first_lr", self.firstLr, Stored::OmitIfEmpty);
        field("first_precision", self.firstPrecision, Stored::OmitIfEmpty);
        field("optimizer_sources", self.optimizerSources);
        field("sample_order", self.sampleOrder);
        field("ranks", self.ranks);
        field("model_parallel", self.modelParallel, Stored::OmitIfEmpty);
    }
};

} // namespace paceline
