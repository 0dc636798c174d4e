#pragma once

#include "core/base/shape.h"

#include <map>
#include <optional>
#include <string>
#include <variant>

namespace paceline {

using OptionValue = std::variant<bool, double, std::string, Shape>;

enum class OptionKind : uint8_t {
    Count,    ///< A whole number from 1.
    Axis,     ///< A dimension, counted as PyTorch does: the batch is 0.
    Size,     ///< A count, or one for height and one for width.
    Padding,  ///< Like Size, but from 0, or "same" or "valid".
    Sizes,    ///< A count or a list of counts.
    Fraction, ///< From 0 to 1.
    Positive,
    Flag,
    Activation, ///< "relu" or "gelu".
};

struct OptionType {
    std::string name;
    OptionKind kind;
    std::optional<OptionValue> fallback = {}; ///< None: inferred from the input, unless required.
    bool required = false;
    std::string alias = {};
};

struct LayerType {
    std::string name;
    std::vector<OptionType> options;
};

/// Every built-in layer, with PyTorch's option names and defaults.
const std::vector<LayerType>& layerTypes();
const LayerType* findLayerType(const std::string& name);

/// One entry of `workload.model.layers`. The getters fall back on the type's defaults.
struct LayerSpec {
    std::string type;
    std::string name = {};
    std::vector<std::string> inputs = {};
    int64_t repeat = 1;
    std::map<std::string, OptionValue> options = {};

    [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
    [[nodiscard]] OptionValue value(const std::string& option) const;
    [[nodiscard]] bool flag(const std::string& option) const { return std::get<bool>(value(option)); }
    [[nodiscard]] double number(const std::string& option) const { return std::get<double>(value(option)); }
    [[nodiscard]] int64_t count(const std::string& option) const { return static_cast<int64_t>(number(option)); }
    /// Height and width, from one number or two.
    [[nodiscard]] Shape pair(const std::string& option) const;
};

} // namespace paceline
