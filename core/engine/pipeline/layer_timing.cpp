#include "core/engine/pipeline/layer_timing.h"

#include "core/engine/common/device.h"
#include "core/engine/serialization/tensor_file.h"

#include <numeric>

namespace paceline {
namespace {

/// This is more than one core gets of a processor's last-level cache.
constexpr int64_t maxCacheEvictionBytes = 48 << 20;
/// The caches aren't evicted for a layer that is faster than this, as its time would be lost among the evictions.
constexpr double minSecondsForEviction = 1e-3;
/// This many passes through the model give a fair mean.
constexpr double wantedTimingPasses = 40;
/// The optimiser is timed on at most this many weights.
constexpr int64_t maxOptimizerTimingValues = 1 << 22;

/// The state of one call of timeLayers().
class LayerTimer {
public:
    LayerTimer(Partitionable& model, ModelOutline& outline, const RankSpec& spec, const RankServices& services)
        : model_(model), nodes_(outline.nodes), spec_(spec), services_(services), device_(spec.device),
          pass_{.purpose = Pass::Purpose::Profiling, .samples = spec.parallel.microBatchSamples, .key = spec.seed},
          outputs_(nodes_.size()), evictionBuffer_(makeEvictionBuffer()) {
        profile_.forwardSeconds.resize(nodes_.size());
        profile_.backwardSeconds.resize(nodes_.size());
    }

    /// Times each node briefly, and then again for a share of the time that follows its cost. Only a mean over many of
    /// the system's time slices shows how much of a core a rank really gets.
    DeviceProfile run(double maxSeconds) {
        const std::vector<double> costs = takeFirstTimings();
        const double totalCost = std::accumulate(costs.begin(), costs.end(), 0.0);
        const double minSeconds = maxSeconds / 6;
        const double layerSeconds = std::clamp(wantedTimingPasses * totalCost, minSeconds, maxSeconds);
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (costs[node] > 0) {
                timeNode(node, layerSeconds * costs[node] / totalCost);
            }
            profile_.forwardSeconds[node] = profile_.forwardSeconds[timedNodeFor(node)];
            profile_.backwardSeconds[node] = profile_.backwardSeconds[timedNodeFor(node)];
        }
        model_.loadLayerForProfiling(-1);
        estimateUntimedNodes();

        constexpr double layerToOptimizerBudgetRatio = 20;
        timeOptimizer(layerSeconds / layerToOptimizerBudgetRatio);
        return profile_;
    }

private:
    struct PassTimes {
        double forwardSeconds = 0;
        double backwardSeconds = 0;
    };

    /// Returns a buffer with about the size of what a rank's layers touch in a step. It is empty for a GPU.
    [[nodiscard]] Tensor makeEvictionBuffer() const {
        if (!device_.is_cpu()) {
            return at::zeros({0});
        }
        int64_t modelBytes = 0;
        for (const PlanNode& node : nodes_) {
            const int64_t weightAndGradientBytes = 2 * node.trainedBytes();
            const int64_t nodeBytes = node.savedActivationBytes * pass_.samples + weightAndGradientBytes;
            modelBytes += std::min(maxCacheEvictionBytes, nodeBytes);
        }
        const int64_t bytes = std::min(maxCacheEvictionBytes, modelBytes / spec_.parallel.ranksPerReplica());
        return at::zeros({bytes / static_cast<int64_t>(sizeof(float))});
    }

    /// Of several nodes that cost the same, only the first is timed.
    [[nodiscard]] size_t timedNodeFor(size_t node) const {
        return nodes_[node].sameCostAs < 0 ? node : static_cast<size_t>(nodes_[node].sameCostAs);
    }

    /// Waits for the device, and returns the time. It also shows the heartbeat that the rank is making progress.
    [[nodiscard]] double synchronizedNow() const {
        finishQueuedWork(device_);
        services_.heartbeat.enter(SpanKind::Forward);
        return services_.recorder.now();
    }

    /// Goes through the model once, which also gives each node its inputs. Returns, for each timed node, the seconds of
    /// all nodes that it stands for.
    std::vector<double> takeFirstTimings() {
        std::vector<double> costs(nodes_.size());
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (nodes_[node].sameCostAs < 0) {
                timeNode(node, 0);
            }
            const size_t timed = timedNodeFor(node);
            outputs_[node] = outputs_[timed];
            nodes_[node].dtype = nodes_[timed].dtype;
            costs[timed] += profile_.forwardSeconds[timed] + profile_.backwardSeconds[timed];
        }
        return costs;
    }

    /// A node without a time fits the device only when it is split. This assumes that it runs as many operations per
    /// second as the others, and that its backward pass takes twice as long as its forward pass.
    void estimateUntimedNodes() {
        double timedFlops = 0;
        double timedSeconds = 0;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (profile_.forwardSeconds[node] > 0) {
                timedFlops += nodes_[node].flops;
                timedSeconds += profile_.forwardSeconds[node];
            }
        }
        if (timedFlops <= 0) {
            return;
        }
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (profile_.forwardSeconds[node] == 0) {
                profile_.forwardSeconds[node] = nodes_[node].flops * timedSeconds / timedFlops;
                profile_.backwardSeconds[node] = 2 * profile_.forwardSeconds[node];
            }
        }
    }

    /// Puts a node's mean times into the profile. A node that runs out of memory keeps the times that it had.
    void timeNode(size_t node, double seconds) {
        try {
            model_.loadLayerForProfiling(static_cast<int>(node));
            const PassTimes mean = meanPassTimes(node, seconds);
            profile_.forwardSeconds[node] = mean.forwardSeconds;
            profile_.backwardSeconds[node] = mean.backwardSeconds;
        } catch (const c10::OutOfMemoryError&) {
            substituteZeroOutput(node);
        } catch (const Failure& failure) {
            if (failure.reason().code != "out_of_memory") {
                throw;
            }
            substituteZeroOutput(node);
        }
    }

    /// Gives the later nodes an input in place of the output of a node that couldn't run.
    void substituteZeroOutput(size_t node) {
        Shape shape = nodes_[node].shape;
        shape.insert(shape.begin(), pass_.samples);
        outputs_[node] = at::zeros(shape);
    }

    /// Returns the outputs of the nodes that feed `node`, on the device. The sample itself is not among them.
    [[nodiscard]] std::vector<Tensor> inputsOf(size_t node) const {
        std::vector<Tensor> inputs;
        for (const int input : nodes_[node].inputs) {
            if (input >= 0) {
                const auto source = static_cast<size_t>(input);
                inputs.push_back(outputs_[source].to(device_).detach().requires_grad_(nodes_[source].hasGradient));
            }
        }
        return inputs;
    }

    /// Runs a node once to warm up, and then for `seconds`, but at least once more.
    PassTimes meanPassTimes(size_t node, double seconds) {
        const std::vector<Tensor> inputs = inputsOf(node);
        const PassTimes warmUp = timeOnePass(node, inputs, /*evictsCaches=*/false);
        const bool evictsCaches = seconds > 0 && warmUp.forwardSeconds + warmUp.backwardSeconds > minSecondsForEviction;
        const double start = synchronizedNow();
        PassTimes total;
        int count = 0;
        while (count == 0 || synchronizedNow() - start < seconds) {
            const PassTimes times = timeOnePass(node, inputs, evictsCaches);
            total.forwardSeconds += times.forwardSeconds;
            total.backwardSeconds += times.backwardSeconds;
            ++count;
        }
        return {.forwardSeconds = total.forwardSeconds / count, .backwardSeconds = total.backwardSeconds / count};
    }

    /// The first node's time includes loading the batch, and the last node's time includes the loss.
    PassTimes timeOnePass(size_t node, std::vector<Tensor> inputs, bool evictsCaches) {
        const auto startTiming = [&] {
            if (evictsCaches) {
                evictionBuffer_.add_(1);
            }
            return synchronizedNow();
        };
        const double forwardStart = startTiming();
        Tensor output;
        Tensor backwardRoot;
        {
            const Autocast autocast(device_, spec_.precision);
            const auto number = static_cast<int>(node);
            if (node == 0) {
                inputs = {model_.run({.node = number, .part = LayerPart::Input}, {}, pass_)};
            }
            output = model_.run({.node = number, .part = LayerPart::Whole}, inputs, pass_);
            backwardRoot = node + 1 == nodes_.size() ? model_.computeLoss(output, pass_).loss : output;
        }
        const double forwardSeconds = synchronizedNow() - forwardStart;

        const double backwardStart = startTiming();
        if (backwardRoot.requires_grad()) {
            // Any values will do as the gradient, and the tensor's own need no allocation.
            model_.runBackward({backwardRoot}, {backwardRoot.detach()});
        }
        const double backwardSeconds = synchronizedNow() - backwardStart;

        if (!outputs_[node].defined()) {
            outputs_[node] = output.detach().cpu();
            nodes_[node].dtype = dtypeName(output.scalar_type());
        }
        for (const Tensor& input : inputs) {
            input.mutable_grad().reset();
        }
        return {.forwardSeconds = forwardSeconds, .backwardSeconds = backwardSeconds};
    }

    /// Times the fused optimiser kernel on dummy weights, together with the gradient norm that comes before it.
    void timeOptimizer(double seconds) {
        int64_t modelValues = 1;
        for (const PlanNode& node : nodes_) {
            modelValues += node.trainedValues();
        }
        const int64_t values = std::min(maxOptimizerTimingValues, modelValues / spec_.parallel.ranksPerReplica() + 1);
        const std::vector<Tensor> rows = at::ones({4, values}, at::TensorOptions(at::kFloat).device(device_)).unbind();
        const Tensor& weights = rows[0];
        const Tensor& gradient = rows[1];
        const Tensor& firstMoment = rows[2];
        const Tensor& secondMoment = rows[3];
        const Tensor stepCount = at::ones({}, weights.options());

        const double start = synchronizedNow();
        int count = 0;
        while (count < 2 || synchronizedNow() - start < seconds) {
            static_cast<void>(at::dot(gradient, gradient));
            if (spec_.optimizer.type == OptimizerKind::Sgd) {
                at::_fused_sgd_({weights}, {gradient}, {firstMoment}, /*weight_decay=*/0, /*momentum=*/0.5, /*lr=*/0.0,
                                /*dampening=*/0, /*nesterov=*/false, /*maximize=*/false, /*is_first_step=*/false);
            } else {
                at::_fused_adamw_({weights}, {gradient}, {firstMoment}, {secondMoment}, {}, {stepCount}, /*lr=*/0.0,
                                  /*beta1=*/0.9, /*beta2=*/0.9, /*weight_decay=*/0, /*eps=*/1, /*amsgrad=*/false,
                                  /*maximize=*/false);
            }
            ++count;
        }
        profile_.updateSecondsPerByte = (synchronizedNow() - start) / count / static_cast<double>(weights.nbytes());
    }

    Partitionable& model_;
    std::vector<PlanNode>& nodes_;
    const RankSpec& spec_;
    const RankServices& services_;
    at::Device device_;
    Pass pass_;
    std::vector<Tensor> outputs_; ///< Each node's output, in host memory.
    /// In training, a rank's other layers push a layer out of the processor's caches between its passes. Writing to
    /// this buffer has the same effect, without which a layer would seem faster than it is.
    Tensor evictionBuffer_;
    DeviceProfile profile_;
};

} // namespace

DeviceProfile timeLayers(Partitionable& model, ModelOutline& outline, const RankSpec& spec,
                         const RankServices& services, double maxSeconds) {
    return LayerTimer(model, outline, spec, services).run(maxSeconds);
}

} // namespace paceline
