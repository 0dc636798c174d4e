#pragma once

// The edits that the layer diagram makes to `workload.model.layers`.
//
// Each edit takes the run file's text and returns the new text, or throws a Failure. A layer is identified by its index
// in the list. An edit names a layer when another has to refer to it, and renumbers the keys of
// `model_parallel.layer_placement` so that each rule stays with its layer.

#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

inline KeyPath layersPath() {
    return {"workload", "model", "layers"};
}

inline KeyPath layerPath(size_t index) {
    return layersPath() << QString::number(index);
}

/// One entry of the list of layers. It is read leniently, so that a diagram can be drawn of an invalid model too.
struct LayerEntry {
    QString type = {};
    QString name = {};
    QStringList inputNames = {};
    /// The indices of the earlier entries that feed this one; -1 is the model's input. Unknown names are left out.
    std::vector<int> inputs = {};
    YamlNode node = {};
    int repeat = 1;

    [[nodiscard]] bool mergesInputs() const { return type == "add" || type == "concat"; }
};

std::vector<LayerEntry> layerEntries(const YamlNode& root);

/// Inserts a layer, with starting values for its required options.
QString withLayerAdded(const QString& text, size_t index, const QString& type);
/// Removes a layer. The layers that took its output take its input instead.
QString withoutLayer(const QString& text, size_t index);
QString withLayerMoved(const QString& text, size_t from, size_t to);
/// Changes a layer's type, and keeps the options that both types have.
QString withLayerType(const QString& text, size_t index, const QString& type);
/// Renames a layer, also in the inputs and placement rules that name it. An empty name is refused if other layers refer
/// to this one.
QString withLayerName(const QString& text, size_t index, const QString& name);
/// Makes the output of layer `from` the input of layer `to`. If `to` merges several inputs, `from` is added to them, or
/// removed if it is among them already.
QString withLayerInput(const QString& text, size_t from, size_t to);
/// Inserts an add or concat layer after layer `to`, which merges the outputs of `from` and `to`.
QString withSkipConnection(const QString& text, size_t from, size_t to, const QString& type);

} // namespace paceline
