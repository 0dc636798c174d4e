#include "core/engine/builtin/batch_norm.h"

#include <torch/csrc/autograd/custom_function.h>

namespace paceline {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// PyTorch's channels-last kernel for the CPU adds a channel's values up one by one in single precision, and its
/// statistics are a hundred times less exact than with the usual layout. This takes them with cascaded sums instead,
/// and leaves the rest to that kernel.
struct ExactChannelsLast : torch::autograd::Function<ExactChannelsLast> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          const BatchNorm* layer) {
        const Tensor rows = x.permute({0, 2, 3, 1}).view({-1, x.size(1)});
        const Tensor mean = rows.mean(0);
        const Tensor variance = (rows - mean).square_().mean(0);
        const auto count = static_cast<double>(rows.size(0));
        layer->runningMean.lerp_(mean, layer->momentum);
        layer->runningVariance.lerp_(variance * (count / (count - 1)), layer->momentum);
        context->save_for_backward({x, weight, mean, (variance + layer->eps).rsqrt_()});
        return at::batch_norm(x, weight, bias, mean, variance, false, 0, layer->eps, false);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const auto [ofInput, ofWeight, ofBias] =
            at::native_batch_norm_backward(gradients[0].contiguous(at::MemoryFormat::ChannelsLast), saved[0], saved[1],
                                           {}, {}, saved[2], saved[3], true, 0, {true, true, true});
        return {ofInput, ofWeight, ofBias, Tensor()};
    }
};

} // namespace

Tensor BatchNorm::operator()(const Tensor& x, bool training) const {
    // One value per channel has no variance. An epoch's last batch can leave a rank with just that.
    const bool useBatch = training && x.numel() > x.size(1);
    if (useBatch) {
        batches.add_(1);
    }
    if (useBatch && x.is_cpu() && x.scalar_type() == at::kFloat && x.is_contiguous(at::MemoryFormat::ChannelsLast)) {
        return weight.defined()
                   ? ExactChannelsLast::apply(x, weight, bias, this)
                   : ExactChannelsLast::apply(x, at::ones_like(runningMean), at::zeros_like(runningMean), this);
    }
    return at::batch_norm(x, weight, bias, runningMean, runningVariance, useBatch, momentum, eps, true);
}

} // namespace paceline
