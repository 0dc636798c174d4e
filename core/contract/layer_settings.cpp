#include "core/contract/layer_settings.h"

namespace paceline {
namespace {

/// Returns `fallback` if the key is missing, or if its value has another type.
template <typename T>
T layerSettingOr(const LayerSettings& entry, const std::string& key, T fallback) {
    const auto found = entry.find(key);
    if (found == entry.end() || !std::holds_alternative<T>(found->second)) {
        return fallback;
    }
    return std::get<T>(found->second);
}

} // namespace

LayerSpec layerSpecOf(const LayerSettings& entry) {
    LayerSpec layer{.type = layerSettingOr<std::string>(entry, "type", {}),
                    .name = layerSettingOr<std::string>(entry, "name", {}),
                    .inputs = layerSettingOr<std::vector<std::string>>(entry, "inputs", {}),
                    .repeat = static_cast<int64_t>(layerSettingOr<double>(entry, "repeat", 1))};
    for (const auto& [key, value] : entry) {
        if (key == "type" || key == "name" || key == "inputs" || key == "repeat") {
            continue;
        }
        if (const auto* flag = std::get_if<bool>(&value)) {
            layer.options[key] = *flag;
        } else if (const auto* number = std::get_if<double>(&value)) {
            layer.options[key] = *number;
        } else if (const auto* word = std::get_if<std::string>(&value)) {
            layer.options[key] = *word;
        } else if (const auto* sizes = std::get_if<Shape>(&value)) {
            layer.options[key] = *sizes;
        }
    }
    return layer;
}

std::vector<LayerSpec> layerSpecsOf(const std::vector<LayerSettings>& entries) {
    std::vector<LayerSpec> layers;
    layers.reserve(entries.size());
    for (const LayerSettings& entry : entries) {
        layers.push_back(layerSpecOf(entry));
    }
    return layers;
}

} // namespace paceline
