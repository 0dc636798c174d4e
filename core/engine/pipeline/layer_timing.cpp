#include "core/engine/pipeline/layer_timing.h"

#include "core/engine/common/device.h"
#include "core/engine/serialization/tensor_file.h"

namespace paceline {
namespace {

/// More than a core gets of the last cache.
constexpr int64_t mostCacheBytes = 48 << 20;
/// Shorter passes would be lost among the sweeps.
constexpr double sweptSeconds = 1e-3;
constexpr double fairPasses = 40;
constexpr int64_t mostUpdatedValues = 1 << 22;

class LayerTimer {
public:
    LayerTimer(Partitionable& model, ModelOutline& outline, const RankSpec& spec, const RankServices& services)
        : model_(model), nodes_(outline.nodes), spec_(spec), services_(services), device_(spec.device),
          pass_{Pass::Purpose::Survey, 0, spec.parallel.microSamples, spec.seed}, results_(nodes_.size()) {
        profile_.forwardSeconds = profile_.backwardSeconds = std::vector<double>(nodes_.size());
        int64_t bytes = 0;
        for (const PlanNode& node : nodes_) {
            bytes += std::min(mostCacheBytes, node.keptBytes * pass_.samples + 2 * node.trainedBytes());
        }
        otherLayers_ =
            at::zeros({device_.is_cpu() ? std::min(mostCacheBytes, bytes / spec.parallel.ranksPerReplica()) / 4 : 0});
    }

    /// A first look at each node, and then a share of the time by what it costs. Only a mean over many time slices
    /// tells how much of a core a rank really gets.
    DeviceProfile run(double mostSeconds) {
        std::vector<double> weights(nodes_.size());
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (nodes_[node].twin < 0) {
                time(node, 0);
            }
            results_[node] = results_[originOf(node)];
            nodes_[node].dtype = nodes_[originOf(node)].dtype;
            weights[originOf(node)] +=
                profile_.forwardSeconds[originOf(node)] + profile_.backwardSeconds[originOf(node)];
        }
        const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
        const double seconds = std::clamp(fairPasses * all, mostSeconds / 6, mostSeconds);
        double flops = 0;
        double taken = 0;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (weights[node] > 0) {
                time(node, seconds * weights[node] / all);
            }
            profile_.forwardSeconds[node] = profile_.forwardSeconds[originOf(node)];
            profile_.backwardSeconds[node] = profile_.backwardSeconds[originOf(node)];
            flops += profile_.forwardSeconds[node] > 0 ? nodes_[node].flops : 0;
            taken += profile_.forwardSeconds[node];
        }
        model_.lend(-1);
        for (size_t node = 0; node < nodes_.size() && flops > 0; ++node) {
            if (profile_.forwardSeconds[node] == 0) { // It fits only when it is split.
                profile_.forwardSeconds[node] = nodes_[node].flops * taken / flops;
                profile_.backwardSeconds[node] = 2 * profile_.forwardSeconds[node];
            }
        }
        timeUpdate(seconds / 20);
        return profile_;
    }

private:
    [[nodiscard]] size_t originOf(size_t node) const {
        return nodes_[node].twin < 0 ? node : static_cast<size_t>(nodes_[node].twin);
    }

    [[nodiscard]] double now() const {
        finishQueuedWork(device_);
        services_.heartbeat.enter(SpanKind::Forward);
        return services_.recorder.now();
    }

    void time(size_t node, double seconds) {
        try {
            model_.lend(static_cast<int>(node));
            std::vector<Tensor> inputs;
            for (const int input : nodes_[node].inputs) {
                if (input >= 0) {
                    const Tensor& given = results_[static_cast<size_t>(input)];
                    inputs.push_back(given.to(device_).detach().requires_grad_(nodes_[size_t(input)].hasGradient));
                }
            }
            const std::array<double, 2> first = once(node, inputs, false);
            const bool sweeps = seconds > 0 && first[0] + first[1] > sweptSeconds;
            const double start = now();
            std::array<double, 2> sums = {};
            int count = 0;
            for (; count == 0 || now() - start < seconds; ++count) {
                std::ranges::transform(sums, once(node, inputs, sweeps), sums.begin(), std::plus());
            }
            profile_.forwardSeconds[node] = sums[0] / count;
            profile_.backwardSeconds[node] = sums[1] / count;
        } catch (const c10::OutOfMemoryError&) {
            passOver(node);
        } catch (const Failure& failure) {
            failure.reason().code == "out_of_memory" ? passOver(node) : throw;
        }
    }

    void passOver(size_t node) {
        Shape shape = nodes_[node].shape;
        shape.insert(shape.begin(), pass_.samples);
        results_[node] = at::zeros(shape);
    }

    std::array<double, 2> once(size_t node, std::vector<Tensor> inputs, bool sweeps) {
        const auto afterSweep = [&] {
            if (sweeps) {
                otherLayers_.add_(1);
            }
            return now();
        };
        const double start = afterSweep();
        Tensor output;
        Tensor result;
        {
            const Autocast autocast(device_, spec_.precision);
            const auto number = static_cast<int>(node);
            if (node == 0) {
                inputs = {model_.run({number, Part::Input}, {}, pass_)};
            }
            result = model_.run({number, Part::Whole}, inputs, pass_);
            output = node + 1 == nodes_.size() ? model_.score(result, pass_).loss : result;
        }
        const double forward = now() - start;
        const double between = afterSweep();
        if (output.requires_grad()) {
            // Any values will do, and these are there.
            model_.runBackward({output}, {output.detach()});
        }
        const double end = now();
        if (!results_[node].defined()) {
            results_[node] = result.detach().cpu();
            nodes_[node].dtype = dtypeName(result.scalar_type());
        }
        std::ranges::for_each(inputs, [](const Tensor& input) { input.mutable_grad().reset(); });
        return {forward, end - between};
    }

    /// With the norm that comes before it.
    void timeUpdate(double seconds) {
        int64_t values = 1;
        std::ranges::for_each(nodes_, [&](const PlanNode& node) { values += node.trainedValues(); });
        values = std::min(mostUpdatedValues, values / spec_.parallel.ranksPerReplica() + 1);
        const std::vector<Tensor> rows = at::ones({4, values}, at::TensorOptions(at::kFloat).device(device_)).unbind();
        const Tensor steps = at::ones({}, rows[0].options());
        const double start = now();
        int count = 0;
        for (; count < 2 || now() - start < seconds; ++count) {
            static_cast<void>(at::dot(rows[1], rows[1]));
            spec_.optimizer.type == "sgd"
                ? at::_fused_sgd_({rows[0]}, {rows[1]}, {rows[2]}, 0, 0.5, 0.0, 0, false, false, false)
                : at::_fused_adamw_({rows[0]}, {rows[1]}, {rows[2]}, {rows[3]}, {}, {steps}, 0.0, 0.9, 0.9, 0, 1, false,
                                    false);
        }
        profile_.updateSecondsPerByte = (now() - start) / count / static_cast<double>(rows[0].nbytes());
    }

    Partitionable& model_;
    std::vector<PlanNode>& nodes_;
    const RankSpec& spec_;
    const RankServices& services_;
    at::Device device_;
    Pass pass_;
    std::vector<Tensor> results_; ///< In host memory.
    /// In training, a rank's other layers push one out of the processor's caches between its passes. Here this does.
    Tensor otherLayers_;
    DeviceProfile profile_;
};

} // namespace

DeviceProfile timeLayers(Partitionable& model, ModelOutline& outline, const RankSpec& spec,
                         const RankServices& services, double seconds) {
    return LayerTimer(model, outline, spec, services).run(seconds);
}

} // namespace paceline
