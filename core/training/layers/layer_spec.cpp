#include "core/training/layers/layer_spec.h"

#include "core/base/message.h"

namespace paceline {

const std::vector<LayerType>& layerTypes() {
    using enum OptionKind;
    const auto requiredOption = [](const char* name, OptionKind kind, const char* alias = "") {
        return OptionType{.name = name, .kind = kind, .required = true, .alias = alias};
    };
    // An option in braces has its name, its kind, and its default if there is one.
    static const std::vector<OptionType> poolOptions = {
        requiredOption("kernel_size", Size), {"stride", Size}, {"padding", Padding, 0.0}};
    static const std::vector<LayerType> types = {
        {"linear", {requiredOption("out_features", Count), {"in_features", Count}, {"bias", Flag, true}}},
        {"conv2d",
         {requiredOption("out_channels", Count),
          requiredOption("kernel_size", Size),
          {"in_channels", Count},
          {"stride", Size, 1.0},
          {"padding", Padding, 0.0},
          {"dilation", Size, 1.0},
          {"groups", Count, 1.0},
          {"bias", Flag, true}}},
        {"batch_norm",
         {{"num_features", Count}, {"eps", Positive, 1e-5}, {"momentum", Fraction, 0.1}, {"affine", Flag, true}}},
        {"layer_norm", {{"normalized_shape", Sizes}, {"eps", Positive, 1e-5}, {"elementwise_affine", Flag, true}}},
        {"relu", {}},
        {"gelu", {}},
        {"dropout", {{"p", Fraction, 0.5}}},
        {"max_pool", poolOptions},
        {"avg_pool", poolOptions},
        {"flatten", {}},
        {"embedding", {requiredOption("num_embeddings", Count), requiredOption("embedding_dim", Count)}},
        {"positional_embedding", {{"num_embeddings", Count}}},
        {"residual_block", {{"out_channels", Count}, {"stride", Count, 1.0}}},
        {"transformer_block",
         {requiredOption("nhead", Count, "num_heads"),
          {"d_model", Count},
          {"dim_feedforward", Count, 2048.0},
          {"dropout", Fraction, 0.1},
          {"activation", Activation, std::string("relu")},
          {"layer_norm_eps", Positive, 1e-5},
          {"norm_first", Flag, false},
          {.name = "is_causal", .kind = Flag, .fallback = false, .alias = "causal"}}},
        {"add", {}},
        {"concat", {{"dim", Axis, 1.0}}},
    };
    return types;
}

const LayerType* findLayerType(const std::string& name) {
    const auto found = std::ranges::find(layerTypes(), name, &LayerType::name);
    return found == layerTypes().end() ? nullptr : &*found;
}

OptionValue LayerSpec::value(const std::string& option) const {
    if (has(option)) {
        return options.at(option);
    }
    if (const LayerType* layerType = findLayerType(type)) {
        for (const OptionType& candidate : layerType->options) {
            if (candidate.name == option && candidate.fallback) {
                return *candidate.fallback;
            }
        }
    }
    throw Failure(message("layer_option_missing", "A %1 layer needs %2.").arg(type).arg(option));
}

Shape LayerSpec::pair(const std::string& option) const {
    const OptionValue setting = value(option);
    if (const auto* sizes = std::get_if<Shape>(&setting)) {
        return {sizes->front(), sizes->back()};
    }
    return {count(option), count(option)};
}

} // namespace paceline
