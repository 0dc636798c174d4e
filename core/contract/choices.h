#pragma once

// The settings that take one of a few words. `spellings` gives the words, in the order of the enumerators.
// Its parameter only selects the overload: call it as spellings(PolicyKind{}).

#include "core/base/fields.h"

namespace paceline {

/// How the replicas average their gradients or weights: `ddp.policy`. Ask its PolicyTraits what it does.
enum class PolicyKind : uint8_t { Sync, Cadence, Async };
constexpr auto spellings(PolicyKind /*tag*/) {
    return std::array{"sync", "cadence", "async"};
}

/// The library that carries the collectives. Run files call Gloo `cpu`. A Layout never has Auto.
enum class Backend : uint8_t { Auto, Nccl, Gloo };
constexpr auto spellings(Backend /*tag*/) {
    return std::array{"auto", "nccl", "cpu"};
}

/// How the ranks of different hosts reach each other: `cluster.network`.
enum class NetworkKind : uint8_t { Private, Trusted };
constexpr auto spellings(NetworkKind /*tag*/) {
    return std::array{"private", "trusted"};
}

/// The type in which gradients or weight changes are sent.
enum class Compression : uint8_t { None, Bf16, Fp16 };
constexpr auto spellings(Compression /*tag*/) {
    return std::array{"none", "bf16", "fp16"};
}

/// The optimiser that Local SGD applies to the averaged change of each round.
enum class OuterOptimizer : uint8_t { None, SlowMo, DiLoCo };
constexpr auto spellings(OuterOptimizer /*tag*/) {
    return std::array{"none", "slowmo", "diloco"};
}

/// The optimisers that the engine has built in.
enum class OptimizerKind : uint8_t { Sgd, Adam, AdamW };
constexpr auto spellings(OptimizerKind /*tag*/) {
    return std::array{"sgd", "adam", "adamw"};
}

/// The type in which the forward and backward passes compute.
enum class Precision : uint8_t { Fp32, Bf16, Fp16 };
constexpr auto spellings(Precision /*tag*/) {
    return std::array{"fp32", "bf16", "fp16"};
}

/// The loss of a built-in model.
enum class LossKind : uint8_t { CrossEntropy, Mse };
constexpr auto spellings(LossKind /*tag*/) {
    return std::array{"cross_entropy", "mse"};
}

/// Whether the lowest or the highest value of a metric is the best.
enum class BestMode : uint8_t { Auto, Min, Max };
constexpr auto spellings(BestMode /*tag*/) {
    return std::array{"auto", "min", "max"};
}

/// What becomes of the weights that training doesn't change. They are stored once for the run, or not at all.
enum class FrozenWeights : uint8_t { Store, Rebuild };
constexpr auto spellings(FrozenWeights /*tag*/) {
    return std::array{"store", "rebuild"};
}

/// The file format of published or exported weights. Torch is what torch.save writes.
enum class WeightsFormat : uint8_t { Safetensors, Torch };
constexpr auto spellings(WeightsFormat /*tag*/) {
    return std::array{"safetensors", "torch"};
}

/// The type to which published or exported weights are converted.
enum class WeightsPrecision : uint8_t { Fp32, Fp16, Bf16, Int8 };
constexpr auto spellings(WeightsPrecision /*tag*/) {
    return std::array{"fp32", "fp16", "bf16", "int8"};
}

/// The devices that a workload accepts.
enum class ResourceClass : uint8_t { Any, Cpu, Gpu };
constexpr auto spellings(ResourceClass /*tag*/) {
    return std::array{"any", "cpu", "gpu"};
}

} // namespace paceline
