#include "core/engine/builtin/batch_norm.h"

#include <torch/csrc/autograd/custom_function.h>

namespace paceline {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Batch norm in training mode, for channels-last fp32 input on the CPU.
///
/// PyTorch's kernel for that case adds up a channel's values one by one in single precision, which loses accuracy. This
/// function takes the statistics with mean(), which uses cascaded sums, and leaves the rest to that kernel.
struct AccurateChannelsLastBatchNorm : torch::autograd::Function<AccurateChannelsLastBatchNorm> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          const BatchNorm* layer) {
        const Tensor pixels = x.permute({0, 2, 3, 1}).view({-1, x.size(1)});
        const Tensor mean = pixels.mean(0);
        const Tensor variance = (pixels - mean).square_().mean(0);
        const auto count = static_cast<double>(pixels.size(0));
        layer->runningMean.lerp_(mean, layer->momentum);
        // As in PyTorch, the running variance takes the unbiased estimate.
        layer->runningVariance.lerp_(variance * (count / (count - 1)), layer->momentum);
        const Tensor inverseDeviation = (variance + layer->eps).rsqrt_();
        context->save_for_backward({x, weight, mean, inverseDeviation});
        // In evaluation mode, the kernel normalises with the statistics that it is given.
        return at::batch_norm(x, weight, bias, mean, variance, /*training=*/false, /*momentum=*/0, layer->eps,
                              /*cudnn_enabled=*/false);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor& x = saved[0];
        const Tensor& weight = saved[1];
        const Tensor& mean = saved[2];
        const Tensor& inverseDeviation = saved[3];
        const auto [inputGradient, weightGradient, biasGradient] = at::native_batch_norm_backward(
            gradients[0].contiguous(at::MemoryFormat::ChannelsLast), x, weight, /*running_mean=*/{},
            /*running_var=*/{}, mean, inverseDeviation, /*train=*/true, /*eps=*/0, /*output_mask=*/{true, true, true});
        return {inputGradient, weightGradient, biasGradient, Tensor()};
    }
};

} // namespace

Tensor BatchNorm::operator()(const Tensor& x, bool training) const {
    // One value per channel has no variance, so the running statistics are used instead. An epoch's last batch can
    // leave a rank with just one sample.
    const bool usesBatchStatistics = training && x.numel() > x.size(1);
    if (usesBatchStatistics) {
        batchesTracked.add_(1);
    }
    const bool needsAccurateKernel = usesBatchStatistics && x.is_cpu() && x.scalar_type() == at::kFloat &&
                                     x.is_contiguous(at::MemoryFormat::ChannelsLast);
    if (!needsAccurateKernel) {
        return at::batch_norm(x, weight, bias, runningMean, runningVariance, usesBatchStatistics, momentum, eps,
                              /*cudnn_enabled=*/true);
    }
    if (weight.defined()) {
        return AccurateChannelsLastBatchNorm::apply(x, weight, bias, this);
    }
    return AccurateChannelsLastBatchNorm::apply(x, at::ones_like(runningMean), at::zeros_like(runningMean), this);
}

} // namespace paceline
