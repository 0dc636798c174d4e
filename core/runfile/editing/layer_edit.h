#pragma once

// What editing the diagram of layers does to the run file's text. Layers are told by their index in the list. Those
// that others refer to are given names, and placements by number follow their layers. All throw a Failure.

#include "core/runfile/yaml/yaml_node.h"

namespace paceline {

inline KeyPath layersPath() {
    return {"workload", "model", "layers"};
}

inline KeyPath layerPath(size_t index) {
    return layersPath() << QString::number(index);
}

/// An entry of the list as far as it can be read, whatever is wrong with it.
struct LayerEntry {
    QString type;
    QString name;
    QStringList inputNames;
    std::vector<int> inputs; ///< Earlier entries; -1 is the sample. Names that none has are left out.
    YamlNode node;
    int repeat = 1;

    [[nodiscard]] bool joins() const { return type == "add" || type == "concat"; }
};

std::vector<LayerEntry> layerEntries(const YamlNode& root);

/// The new layer has values to start from for the options that it needs.
QString withLayerAdded(const QString& text, size_t index, const QString& type);
/// What took its output takes its input.
QString withoutLayer(const QString& text, size_t index);
QString withLayerMoved(const QString& text, size_t from, size_t to);
/// Keeps the options that both types have.
QString withLayerType(const QString& text, size_t index, const QString& type);
/// Also in the inputs and placements that name it. A layer that others refer to can't lose its name.
QString withLayerName(const QString& text, size_t index, const QString& name);
/// `to` takes `from`'s output: in place of its input or, if it joins layers, beside the others; or no longer, if it
/// did.
QString withLayerInput(const QString& text, size_t from, size_t to);
/// A skip connection: puts an add or concat layer after `to`, which joins the outputs of both.
QString withLayersJoined(const QString& text, size_t from, size_t to, const QString& type);

} // namespace paceline
