#pragma once

// The built-in layer types with their options, and one layer as a run file describes it.

#include "core/base/shape.h"

#include <map>
#include <optional>
#include <string>
#include <variant>

namespace paceline {

/// The value of a layer's option. Whole numbers are doubles too, as in JSON.
using OptionValue = std::variant<bool, double, std::string, Shape>;

/// The values that an option accepts.
enum class OptionKind : uint8_t {
    Count,      ///< A whole number from 1.
    Axis,       ///< A dimension, counted as PyTorch does: the batch is 0.
    Size,       ///< One count, or one for the height and one for the width.
    Padding,    ///< One or two whole numbers from 0, or "same" or "valid".
    Sizes,      ///< One count, or a list of counts.
    Fraction,   ///< A number from 0 to 1.
    Positive,   ///< A number above 0.
    Flag,       ///< True or false.
    Activation, ///< "relu" or "gelu".
};

/// One option of a layer type.
struct OptionType {
    std::string name;
    OptionKind kind;
    /// The default value. An option that has none, and is not `required`, is inferred from the layer's input.
    std::optional<OptionValue> fallback = {};
    bool required = false;
    std::string alias = {}; ///< Another name that a run file may use for it.
};

/// A built-in layer type, such as `linear` or `conv2d`.
struct LayerType {
    std::string name;
    std::vector<OptionType> options;
};

/// Returns every built-in layer type. The options have PyTorch's names and defaults.
const std::vector<LayerType>& layerTypes();

/// Returns null if there is no type of that name.
const LayerType* findLayerType(const std::string& name);

/// One entry of `workload.model.layers`. Where an option is not set, the getters return its default, and throw a
/// Failure if it has none.
struct LayerSpec {
    std::string type = {};
    std::string name = {};
    std::vector<std::string> inputs =
        {};             ///< The names of earlier layers. If it is empty, the input is the previous layer.
    int64_t repeat = 1; ///< The number of copies in a row, each with weights of its own.
    std::map<std::string, OptionValue> options = {};

    /// Returns true for the types that have no weights, and that treat each value on its own.
    [[nodiscard]] bool isElementwise() const { return type == "relu" || type == "gelu" || type == "dropout"; }
    /// Returns true if the option is set. A default doesn't count.
    [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
    [[nodiscard]] OptionValue value(const std::string& option) const;
    [[nodiscard]] bool flag(const std::string& option) const { return std::get<bool>(value(option)); }
    [[nodiscard]] double number(const std::string& option) const { return std::get<double>(value(option)); }
    [[nodiscard]] int64_t count(const std::string& option) const { return static_cast<int64_t>(number(option)); }
    /// Returns a height and a width, from an option that has one number or two.
    [[nodiscard]] Shape pair(const std::string& option) const;
};

} // namespace paceline
