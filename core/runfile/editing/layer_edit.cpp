#include "core/runfile/editing/layer_edit.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/training/layers/layer_graph.h"

#include <QMap>

#include <functional>

namespace paceline {
namespace {

KeyPath placementRulesPath() {
    return {"model_parallel", "layer_placement"};
}

/// The canonical name of the entry's type, or the type as it is written if it is unknown.
QString readLayerType(const YamlNode& entry) {
    const YamlNode* typeNode = entry.child("type");
    const YamlNode& type = typeNode != nullptr ? *typeNode : entry;
    try {
        return readValue(layerTypeField(), type).toString();
    } catch (const Failure&) {
        return type.text;
    }
}

/// Fills in all but `inputs`, which depend on the other entries.
LayerEntry readLayerEntry(const YamlNode& node) {
    LayerEntry entry{.type = readLayerType(node), .node = node};
    if (const YamlNode* name = node.child("name")) {
        entry.name = name->text;
    }
    if (const YamlNode* repeat = node.child("repeat")) {
        entry.repeat = std::clamp(repeat->text.toInt(), 1, static_cast<int>(maxGraphNodes));
    }
    if (const YamlNode* inputs = node.child("inputs")) {
        // The inputs are either one text with commas, or a list.
        entry.inputNames = QString(inputs->text).remove(' ').split(',', Qt::SkipEmptyParts);
        for (const YamlNode& input : inputs->children) {
            entry.inputNames << input.text;
        }
    }
    return entry;
}

std::vector<LayerEntry> parseLayerEntries(const QString& text) {
    return layerEntries(parseYaml(text).root);
}

LayerEntry parseLayerEntry(const QString& text, size_t index) {
    const std::vector<LayerEntry> entries = parseLayerEntries(text);
    if (index >= entries.size()) {
        throw Failure(message("no_such_layer", "There is no layer %1.").arg(index));
    }
    return entries[index];
}

bool hasLayerNamed(const std::vector<LayerEntry>& entries, const QString& name) {
    return std::ranges::find(entries, name, &LayerEntry::name) != entries.end();
}

bool isInputOfAnyLayer(const QString& text, const QString& name) {
    return std::ranges::any_of(parseLayerEntries(text),
                               [&](const LayerEntry& entry) { return entry.inputNames.contains(name); });
}

/// An entry of this type, with usual values for its required options.
YamlNode newLayerNode(const QString& type) {
    static const QMap<QString, QString> usualValues = {{"out_features", "128"},   {"out_channels", "32"},
                                                       {"kernel_size", "2"},      {"nhead", "4"},
                                                       {"num_embeddings", "256"}, {"embedding_dim", "128"}};
    YamlNode entry;
    entry.set({"type"}, YamlNode::scalar(type));
    for (const Field& field : layerFields(type)) {
        if (field.required) {
            entry.set({field.key}, YamlNode::scalar(usualValues.value(field.key, "1")));
        }
    }
    if (type == "conv2d") {
        entry.set({"kernel_size"}, YamlNode::scalar("3"));
        entry.set({"padding"}, YamlNode::scalar("1"));
    }
    return entry;
}

/// Returns the layer's name. If it has none, this makes one up, such as relu_3, and writes it into `text`.
QString ensureLayerHasName(QString& text, size_t index) {
    const std::vector<LayerEntry> entries = parseLayerEntries(text);
    const LayerEntry entry = parseLayerEntry(text, index);
    QString name = entry.name;
    for (size_t number = index; name.isEmpty(); ++number) {
        const QString candidate = entry.type + "_" + QString::number(number);
        if (!hasLayerNamed(entries, candidate)) {
            name = candidate;
        }
    }
    text = withValue(text, layerPath(index) << "name", YamlNode::scalar(name));
    return name;
}

/// Without any names, the layer takes the output of the one before it.
QString withInputNames(const QString& text, size_t index, const QStringList& names) {
    const KeyPath path = layerPath(index) << "inputs";
    return names.isEmpty() ? withoutValue(text, path) : withValue(text, path, YamlNode::list(names));
}

/// Replaces a name in the inputs of all layers. An empty `newName` removes it from them.
QString withInputsRenamed(QString text, const QString& oldName, const QString& newName) {
    const std::vector<LayerEntry> entries = parseLayerEntries(text);
    for (size_t index = 0; index < entries.size(); ++index) {
        QStringList names = entries[index].inputNames;
        if (names.contains(oldName)) {
            std::ranges::replace(names, oldName, newName);
            names.removeAll(QString());
            names.removeDuplicates();
            text = withInputNames(text, index, names);
        }
    }
    return text;
}

/// Changes which layer each placement rule refers to. `newLayerOf` is given a rule's layer, such as `blocks` for the
/// key blocks.2, and returns its new name or number. An empty result drops the rule.
QString withPlacementKeys(const QString& text, const std::function<QString(const QString&)>& newLayerOf) {
    const YamlNode root = parseYaml(text).root;
    const YamlNode* rules = root.find(placementRulesPath());
    if (rules == nullptr || !rules->isMap()) {
        return text;
    }
    // One rule may get the key that another still has. So each first gets a temporary key that no layer has.
    const QString temporaryPrefix = "to/";
    QString edited = text;
    QStringList newKeys;
    for (const YamlNode& rule : rules->children) {
        const QString layer = rule.key.section('.', 0, 0);
        const QString newLayer = newLayerOf(layer);
        if (newLayer.isEmpty()) {
            edited = withoutValue(edited, placementRulesPath() << rule.key);
        } else if (newLayer != layer) {
            const QString newKey = newLayer + rule.key.sliced(layer.size());
            edited = withKey(edited, placementRulesPath() << rule.key, temporaryPrefix + newKey);
            newKeys << newKey;
        }
    }
    for (const QString& key : newKeys) {
        edited = withKey(edited, placementRulesPath() << temporaryPrefix + key, key);
    }
    return edited;
}

/// Makes the placement rules for `oldName` refer to `newLayer`. An empty `newLayer` drops them.
QString withPlacementRenamed(const QString& text, const QString& oldName, const QString& newLayer) {
    return withPlacementKeys(text, [&](const QString& layer) { return layer == oldName ? newLayer : layer; });
}

/// Renumbers the placement rules that give a node's number. If `newNumberOf` returns -1, the rule is dropped.
QString withPlacementRenumbered(const QString& text, const std::function<int(int)>& newNumberOf) {
    return withPlacementKeys(text, [&](const QString& layer) -> QString {
        bool isNumber = false;
        const int number = layer.toInt(&isNumber);
        if (!isNumber) {
            return layer;
        }
        const int newNumber = newNumberOf(number);
        return newNumber < 0 ? QString() : QString::number(newNumber);
    });
}

/// The number by which a placement rule refers to an entry. Rules count nodes, and each repeat of an entry is a node.
int firstNodeOfEntry(const std::vector<LayerEntry>& entries, size_t index) {
    int node = 0;
    for (size_t earlier = 0; earlier < index; ++earlier) {
        node += entries[earlier].repeat;
    }
    return node;
}

/// Appends the entry to the list, and then moves it to `index`.
QString withLayerInserted(QString text, size_t index, const YamlNode& entry) {
    const size_t count = parseLayerEntries(text).size();
    if (count == 0) {
        text = withoutValue(text, layersPath()); // Whatever stands there makes way for a new list.
    }
    text = withValue(text, layerPath(count), entry);
    return index >= count ? text : withLayerMoved(text, count, index);
}

/// Connects the layers that take the output of layer `index` to that layer's last input, so that it can be removed.
QString withLayerBypassed(QString text, const std::vector<LayerEntry>& entries, size_t index) {
    const LayerEntry& bypassed = entries[index];
    const int previous = static_cast<int>(index) - 1;
    const int source = bypassed.inputs.empty() ? previous : std::ranges::max(bypassed.inputs);
    const bool isTakenByName = !bypassed.name.isEmpty() && isInputOfAnyLayer(text, bypassed.name);
    const bool isTakenByNext = index + 1 < entries.size() && entries[index + 1].inputNames.isEmpty();
    const bool nextNeedsInput = isTakenByNext && source != previous;
    if (!isTakenByName && !nextNeedsInput) {
        return text;
    }
    QString sourceName; // The model's input has no name.
    if (source >= 0) {
        sourceName = ensureLayerHasName(text, static_cast<size_t>(source));
    }
    if (isTakenByName) {
        text = withInputsRenamed(text, bypassed.name, sourceName);
    }
    if (nextNeedsInput) {
        text = withInputNames(text, index + 1, {sourceName});
    }
    return text;
}

} // namespace

std::vector<LayerEntry> layerEntries(const YamlNode& root) {
    const YamlNode* list = root.find(layersPath());
    if (list == nullptr || !list->isList()) {
        return {};
    }
    std::vector<LayerEntry> entries;
    QMap<QString, int> indexByName;
    for (const YamlNode& node : list->children) {
        const auto index = static_cast<int>(entries.size());
        LayerEntry entry = readLayerEntry(node);
        for (const QString& name : entry.inputNames) {
            if (indexByName.contains(name)) {
                entry.inputs.push_back(indexByName[name]);
            }
        }
        if (entry.inputNames.isEmpty()) {
            entry.inputs = {index - 1};
        }
        if (!entry.name.isEmpty()) {
            indexByName[entry.name] = index;
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

QString withLayerAdded(const QString& text, size_t index, const QString& type) {
    const std::vector<LayerEntry> entries = parseLayerEntries(text);
    QString edited = withLayerInserted(text, index, newLayerNode(type));
    const bool splitsNamedConnection =
        index > 0 && index < entries.size() && entries[index].inputNames.contains(entries[index - 1].name);
    if (!splitsNamedConnection) {
        return edited;
    }
    // The layer after the new one names the layer before it as an input. It now takes the new layer's output instead.
    const QString newName = ensureLayerHasName(edited, index);
    QStringList names = entries[index].inputNames;
    std::ranges::replace(names, entries[index - 1].name, newName);
    return withInputNames(edited, index + 1, names);
}

QString withoutLayer(const QString& text, size_t index) {
    const LayerEntry removed = parseLayerEntry(text, index);
    const std::vector<LayerEntry> entries = parseLayerEntries(text);
    QString edited = withLayerBypassed(text, entries, index);
    edited = withPlacementRenamed(edited, removed.name, {});
    const int firstNode = firstNodeOfEntry(entries, index);
    edited = withPlacementRenumbered(edited, [&](int node) {
        if (node < firstNode) {
            return node;
        }
        return node < firstNode + removed.repeat ? -1 : node - removed.repeat;
    });
    return withoutValue(edited, layerPath(index));
}

QString withLayerMoved(const QString& text, size_t from, size_t to) {
    const QString edited = withEntryMoved(text, layersPath(), from, to);
    const int movedNodes = parseLayerEntry(text, from).repeat;
    const int oldFirstNode = firstNodeOfEntry(parseLayerEntries(text), from);
    const int newFirstNode = firstNodeOfEntry(parseLayerEntries(edited), to);
    return withPlacementRenumbered(edited, [&](int node) {
        if (node >= oldFirstNode && node < oldFirstNode + movedNodes) {
            return newFirstNode + node - oldFirstNode;
        }
        const int afterRemoval = node >= oldFirstNode ? node - movedNodes : node;
        return afterRemoval >= newFirstNode ? afterRemoval + movedNodes : afterRemoval;
    });
}

QString withLayerType(const QString& text, size_t index, const QString& type) {
    const LayerEntry entry = parseLayerEntry(text, index);
    if (entry.type == type) {
        return text;
    }
    const std::vector<Field> fields = layerFields(type);
    QString edited = withValue(text, layerPath(index) << "type", YamlNode::scalar(type));
    for (const YamlNode& option : newLayerNode(type).children) {
        if (entry.node.child(option.key) == nullptr) {
            edited = withValue(edited, layerPath(index) << option.key, option);
        }
    }
    for (const YamlNode& option : entry.node.children) {
        const bool newTypeHasOption =
            std::ranges::count(fields, canonicalOptionName(type, option.key), &Field::key) > 0;
        if (!newTypeHasOption) {
            edited = withoutValue(edited, layerPath(index) << option.key);
        }
    }
    return edited;
}

QString withLayerName(const QString& text, size_t index, const QString& name) {
    const QString oldName = parseLayerEntry(text, index).name;
    if (name == oldName) {
        return text;
    }
    const std::vector<LayerEntry> entries = parseLayerEntries(text);
    if (name.isEmpty() && isInputOfAnyLayer(text, oldName)) {
        throw Failure(
            message("layer_name_needed", "Other layers take '%1' by its name, so it needs one.").arg(oldName));
    }
    if (!name.isEmpty() && hasLayerNamed(entries, name)) {
        throw Failure(message("layer_name_taken", "Two layers are named '%1'. Rename one.").arg(name));
    }
    const KeyPath path = layerPath(index) << "name";
    QString edited = name.isEmpty() ? withoutValue(text, path) : withValue(text, path, YamlNode::scalar(name));
    if (oldName.isEmpty()) {
        return edited;
    }
    edited = withInputsRenamed(edited, oldName, name);
    const QString placementKey = name.isEmpty() ? QString::number(firstNodeOfEntry(entries, index)) : name;
    return withPlacementRenamed(edited, oldName, placementKey);
}

QString withLayerInput(const QString& text, size_t from, size_t to) {
    const LayerEntry target = parseLayerEntry(text, to);
    const bool areAdjacent = from + 1 == to;
    if (!target.mergesInputs() && areAdjacent) {
        return withInputNames(text, to, {});
    }
    QString edited = text;
    const QString sourceName = ensureLayerHasName(edited, from);
    if (!target.mergesInputs()) {
        return withInputNames(edited, to, {sourceName});
    }
    QStringList names = target.inputNames;
    if (names.contains(sourceName)) {
        names.removeAll(sourceName);
    } else {
        names << sourceName;
    }
    // A layer that named no inputs took the one before it. Now that it has a list, that one must be in it.
    if (target.inputNames.isEmpty() && !areAdjacent) {
        names << ensureLayerHasName(edited, to - 1);
    }
    return withInputNames(edited, to, names);
}

QString withSkipConnection(const QString& text, size_t from, size_t to, const QString& type) {
    QString edited = text;
    const QString fromName = ensureLayerHasName(edited, from);
    const QString toName = ensureLayerHasName(edited, to);
    edited = withLayerAdded(edited, to + 1, type);
    return withInputNames(edited, to + 1, {fromName, toName});
}

} // namespace paceline
